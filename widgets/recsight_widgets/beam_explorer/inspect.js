// Pointing at a prefix, or walking among them with the arrow keys.

import { pointIn } from "../shared/dom.js";
import { clamp } from "../shared/numbers.js";

/** Calls `onNode({ depth, node }, place)` for the node in question, and with null for none. */
export function inspect(canvas, currentScene, onNode) {
  // The description goes low in the picture, clear of the paths that it is about.
  const visit = (target, y) => {
    if (!target) return onNode(null);
    const { frame } = currentScene();
    const box = canvas.getBoundingClientRect();
    const zoom = box.width / frame.width;
    onNode(target, {
      clientX: box.left + zoom * (frame.left(target.depth) + frame.band / 2),
      clientY: box.top + zoom * Math.max(y, frame.height - 150),
    });
  };
  canvas.onpointermove = canvas.onpointerdown = (event) => {
    const point = pointIn(canvas, event);
    visit(nearest(currentScene(), point), point.y);
  };
  canvas.onpointerleave = ({ pointerType }) => {
    if (pointerType !== "touch") onNode(null); // a finger leaves as soon as it lifts
  };
  canvas.onblur = () => onNode(null);

  let [depth, rank] = [0, 0];
  canvas.onkeydown = (event) => {
    if (event.key === "Escape") onNode(null);
    const { frame, search } = currentScene();
    if (!(event.key in MOVES) || search.scored === 0) return;
    event.preventDefault();
    const [right, down] = MOVES[event.key];
    depth = clamp(depth + right, 0, search.scored - 1);
    const { candidates } = search.columns[depth];
    rank = clamp(rank + down, 1, Math.min(candidates.length, frame.rows));
    visit({ depth, node: candidates[rank - 1] }, frame.middle(rank));
  };
}

const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// Far down a column several prefixes share a pixel, so the traced ones attract the pointer.
function nearest({ frame, motion }, { x, y }) {
  const depth = Math.floor((x - frame.left(0) + 8) / frame.pitch);
  if (!motion.sprites[depth] || x > frame.left(depth) + frame.band + 8) return null;
  let best = { distance: 14 };
  for (const [node, { to }] of motion.sprites[depth]) {
    const distance = Math.abs(to.y - y) - (to.role && to.rank > 20 ? 4 : 0);
    if (to.alpha && distance < best.distance) best = { distance, depth, node };
  }
  return "node" in best ? best : null;
}
