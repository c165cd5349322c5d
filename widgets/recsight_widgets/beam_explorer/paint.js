// The canvas: columns, nodes and links. Anything a reader can press or select is HTML instead.

import { clearCanvas } from "../shared/dom.js";
import { clamp } from "../shared/numbers.js";
import { ticks } from "./layout.js";
import { probability } from "./words.js";

const DASHED = [5, 4];

/** `focus` is the node under the pointer, as { depth, node, leaves }, or null. */
export function paint(canvas, scene) {
  const { frame, motion, tree } = scene;
  const pen = clearCanvas(canvas, frame.width, frame.height);
  const nodes = motion.sprites.flatMap((sprites, d) =>
    Array.from(sprites, ([node, sprite]) => {
      const parent = d ? motion.sprites[d - 1].get(tree.parents[d][node]) : frame.root;
      return { d, node, sprite, parent, x: frame.left(d) };
    }),
  );
  // Green goes last, so that a path which is found is never hidden by one that is not.
  const traced = nodes.filter(({ sprite }) => sprite.to.role);
  traced.sort((a, b) => (a.sprite.to.role === "found") - (b.sprite.to.role === "found"));

  columns(pen, scene);
  for (const each of nodes) plainLink(pen, scene, each);
  if (!frame.roomy) for (const each of nodes) bar(pen, scene, each);
  if (scene.focus) spotlight(pen, scene, nodes);
  for (const each of traced) tracedLink(pen, scene, each);
  if (frame.roomy) for (const each of nodes) chip(pen, scene, each);
  else for (const each of traced) bead(pen, scene, each);
  dot(pen, frame.root.x, frame.root.y, 5, scene.color("ink"));
}

function columns(pen, { frame, motion, color }) {
  pen.fillStyle = color("grid");
  pen.globalAlpha = 0.55;
  for (const rank of frame.roomy ? [] : ticks(frame)) {
    pen.fillRect(frame.axis, Math.round(frame.middle(rank)), frame.list.left - frame.axis - 24, 1);
  }
  motion.cuts.forEach((cut, d) => {
    const margin = frame.roomy ? 4 : 0;
    const [x, width] = [frame.left(d) - margin, frame.band + 2 * margin];
    Object.assign(pen, { fillStyle: color("panel"), globalAlpha: frame.roomy ? 0 : 1 });
    pen.fillRect(x, frame.top, width, frame.height - frame.top);
    Object.assign(pen, { fillStyle: color("blue"), globalAlpha: 0.1 });
    pen.fillRect(x, frame.top, width, cut - frame.top);
  });
}

// Links fade with their rank, since lower down there are many more of them to a pixel.
function plainLink(pen, { frame, color }, { d, sprite, parent }) {
  if (!parent || sprite.to.role) return;
  const thinned = 0.42 / (1 + sprite.to.rank / 40);
  const strength = frame.roomy ? 0.4 + 0.4 * sprite.kept : thinned * sprite.kept;
  const alpha = strength * sprite.alpha * (parent.alpha ?? 1);
  if (alpha < 0.02) return;
  const ink = color(frame.roomy && sprite.kept < 0.5 ? "muted" : "blue");
  stroke(pen, link(frame, d, parent.y, sprite.y), ink, 1, alpha, sprite.to.ghost ? [2, 3] : []);
}

// A bar's length is the prefix's score, on one scale for the whole tree.
function bar(pen, { frame, tree, color, scoreRange: [low, high] }, { d, node, sprite, x }) {
  const { rank } = sprite.to;
  const row = frame.edge(rank) - frame.edge(rank - 1);
  const thickness = row > 2.5 ? Math.min(row - 1.2, 9) : row;
  const length = frame.band * clamp((tree.scores[d][node] - low) / (high - low), 0.04, 1);
  for (const [name, share] of [
    ["blue", 0.62 * sprite.kept],
    ["muted", 0.42 * (1 - sprite.kept)],
  ]) {
    if (share === 0) continue;
    pen.fillStyle = color(name);
    pen.globalAlpha = share * sprite.alpha;
    pen.fillRect(x, sprite.y - thickness / 2, length, thickness);
  }
}

function tracedLink(pen, { frame, tree, color, focus, search }, { d, node, sprite, parent, x }) {
  const { role, leaves } = sprite.to;
  const path = parent ? link(frame, d, parent.y, sprite.y) : new Path2D();
  if (!frame.roomy && role !== "lost") {
    path.moveTo(x, sprite.y);
    path.lineTo(x + frame.band, sprite.y);
  }
  if (d === tree.depth - 1 && search.done && (role === "found" || frame.roomy)) {
    path.addPath(curve(x + frame.band, sprite.y, frame.list.left, frame.listY(node)));
  }
  const aside = focus?.leaves.length && !leaves.some((leaf) => focus.leaves.includes(leaf));
  const alpha = sprite.alpha * (aside ? 0.25 : role === "gone" ? 0.6 : 1);
  const found = role === "found";
  stroke(pen, path, color(found ? "green" : "red"), 2, alpha, found ? [] : DASHED);
}

function bead(pen, { color }, { sprite, x }) {
  const { role } = sprite.to;
  pen.globalAlpha = sprite.alpha;
  dot(pen, x, sprite.y, role === "lost" ? 7 : 4, color("surface"));
  dot(pen, x, sprite.y, role === "lost" ? 6 : 3, color(role === "found" ? "green" : "red"));
  if (role !== "lost") return;
  const cross = new Path2D(`M${x - 2.6} ${sprite.y - 2.6}l5.2 5.2m0 -5.2l-5.2 5.2`);
  stroke(pen, cross, color("surface"), 1.6, sprite.alpha);
}

// In a small tree a node is a box with its token's name and its prefix's probability.
function chip(pen, { frame, tree, color, names, font }, { d, node, sprite, x }) {
  const { role, ghost, kept } = sprite.to;
  const stacked = frame.band < 108; // the probability goes under the name
  const height = stacked ? 30 : 26;
  const box = new Path2D();
  box.roundRect(x, sprite.y - height / 2, frame.band, height, 5);
  const edge = role === "found" ? "green" : role ? "red" : kept ? "blue" : "muted";
  Object.assign(pen, { fillStyle: color(kept || ghost ? "surface" : "panel"), globalAlpha: 1 });
  pen.fill(box);
  const weight = role && !ghost ? 2 : 1;
  stroke(pen, box, color(edge), weight, kept || role ? 1 : 0.5, ghost ? [3, 3] : []);

  const value = probability(tree.scores[d][node]);
  Object.assign(pen, { font: `11px ${font}`, textBaseline: "middle", globalAlpha: sprite.alpha });
  Object.assign(pen, { fillStyle: color("muted"), textAlign: stacked ? "left" : "right" });
  pen.fillText(value, stacked ? x + 5 : x + frame.band - 5, sprite.y + (stacked ? 8 : 0.5));
  const room = frame.band - 9 - (stacked ? 0 : pen.measureText(value).width + 4);
  pen.font = stacked ? `12px ${font}` : `${kept ? 600 : 400} 13px ${font}`;
  pen.fillStyle = color(role === "lost" ? "red" : kept ? "ink" : "muted");
  pen.textAlign = "left";
  const name = (role === "lost" ? "✕ " : "") + names.token(d, tree.tokens[d][node]);
  pen.fillText(shorten(pen, name, room), x + 5, sprite.y + (stacked ? -5.5 : 0.5));
}

// The node under the pointer, its ancestors, and every descendant on screen.
function spotlight(pen, { frame, tree, color, focus }, nodes) {
  const ancestors = tree.path(focus.depth, focus.node);
  for (const { d, node, sprite, parent, x } of nodes) {
    const above = d <= focus.depth;
    if (above ? node !== ancestors[d] : tree.path(d, node)[focus.depth] !== focus.node) continue;
    const path = parent ? link(frame, d, parent.y, sprite.y) : new Path2D();
    path.moveTo(x, sprite.y);
    path.lineTo(x + frame.band, sprite.y);
    if (above) stroke(pen, path, color("purple"), 7, 0.3 * sprite.alpha);
    stroke(pen, path, color("purple"), above ? 2 : 1, (above ? 1 : 0.8) * sprite.alpha);
  }
}

function link(frame, d, fromY, toY) {
  return curve(d ? frame.left(d - 1) + frame.band : frame.root.x, fromY, frame.left(d), toY);
}

function curve(x0, y0, x1, y1) {
  const path = new Path2D();
  path.moveTo(x0, y0);
  path.bezierCurveTo((x0 + x1) / 2, y0, (x0 + x1) / 2, y1, x1, y1);
  return path;
}

function stroke(pen, path, ink, width, alpha, dash = []) {
  pen.strokeStyle = ink;
  pen.lineWidth = width;
  pen.globalAlpha = alpha;
  pen.setLineDash(dash);
  pen.stroke(path);
}

function dot(pen, x, y, radius, ink) {
  pen.fillStyle = ink;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

function shorten(pen, text, room) {
  if (pen.measureText(text).width <= room) return text;
  const letters = [...text].slice(0, 60);
  while (letters.length > 1 && pen.measureText(`${letters.join("")}…`).width > room) letters.pop();
  return `${letters.join("")}…`;
}
