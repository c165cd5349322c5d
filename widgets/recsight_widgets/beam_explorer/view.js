// The beam explorer: turns the traits into a scene, and hands that to the parts that draw it.

import { html } from "../shared/dom.js";
import { clamp } from "../shared/numbers.js";
import { Replay } from "../shared/replay.js";
import { defineWidget } from "../shared/view.js";
import { Cuts } from "./cuts.js";
import { inspect } from "./inspect.js";
import { labels } from "./labels.js";
import { layout } from "./layout.js";
import { Motion } from "./motion.js";
import { paint } from "./paint.js";
import { footer, header, settings } from "./toolbar.js";
import { partway, Tree } from "./tree.js";
import { describeItem, describeNode, Names } from "./words.js";

const CUT_DELAY = 800; // ms for which a new step shows all its candidates before it is cut
const [USUAL_ROWS, MOST_ROWS] = [256, 1024];

export default defineWidget("beam-explorer", (view) => {
  const trees = view.data("_trees");
  const replay = new Replay(trees);
  const { depth } = replay;
  const { roomy, longest } = trees;

  const canvas = html("canvas", {
    tabindex: 0,
    role: "application",
    "aria-label": "Candidates by step and rank. The arrow keys describe each one.",
  });
  const stage = html("div", { class: "be-stage" }, canvas);
  const bars = [header(view, replay), settings(view, replay), footer(view, depth, roomy)];
  view.root.append(bars[0], bars[1], html("div", { class: "be-scroll" }, stage), bars[2]);

  const scene = {
    names: new Names(view.get("_token_labels"), view.get("_item_names")),
    color: (name) => view.color(name),
    focus: null,
  };
  const focusOn = (target, place, describe) => {
    scene.focus = target && { ...target, leaves: topLeavesUnder(scene, target) };
    if (target) view.showTooltip(place, describe());
    else view.hideTooltip();
    view.redraw();
  };
  const cuts = new Cuts(view, stage, depth);
  const showLabels = labels(stage, (leaf, row) => {
    if (leaf === null) return focusOn(null);
    const { left, bottom } = row.getBoundingClientRect();
    const place = { clientX: left + 16, clientY: bottom - 10 };
    focusOn({ depth: depth - 1, node: leaf }, place, () => describeItem(scene, leaf));
  });
  inspect(
    canvas,
    () => scene,
    (target, place) => {
      focusOn(target, place, () => describeNode(scene, target.depth, target.node));
    },
  );
  view.watch(["widths", "user", "k", "step"], () => focusOn(null));

  let shown = {};
  let cutAt = 0;

  function restage(state, now) {
    const { widths, user, k, step, decided, room } = state;
    // The axis only ever grows, so that it never shifts under a line that is being dragged.
    const wanted = clamp(Math.max(scene.frame?.rows ?? 0, ...widths), USUAL_ROWS, MOST_ROWS);
    scene.frame = layout({ room, depth, k, roomy, rows: Math.min(longest, wanted) });
    scene.font ??= getComputedStyle(view.root).fontFamily;
    if (user !== shown.user) {
      scene.tree = new Tree(trees, replay, user);
      scene.scoreRange = scoreRange(scene.tree, scene.frame.rows);
      scene.motion = new Motion(depth);
    }
    scene.search = partway(scene.tree.search(widths, k), step, decided);
    const changed = widths.findIndex((width, d) => width !== shown.widths?.[d]);
    const first = user !== shown.user ? 0 : changed >= 0 ? changed : depth;
    scene.motion.aim(scene.search, scene.tree, scene.frame, first, now);
    bars[0].show(scene.search);
    bars[1].show();
  }

  return (now) => {
    const [widths, user, k, step, locked] = ["widths", "user", "k", "step", "locked"].map((name) =>
      view.get(name),
    );
    if (step !== shown.step) cutAt = step === shown.step + 1 ? now + CUT_DELAY : 0;
    const waiting = now < cutAt;
    const state = { widths, user, k, step, locked, decided: step - waiting, room: view.width };
    if (JSON.stringify(state) !== JSON.stringify(shown)) restage(state, now);
    const instant = view.reducedMotion || state.room !== shown.room;
    shown = state;

    const { frame, motion, tree } = scene;
    const held = roomy ? -1 : cuts.held; // among few rows the line glides from gap to gap
    const moving = motion.advance(now, tree, frame, widths.map(frame.edge), { instant, held });
    paint(canvas, scene);
    cuts.show(frame, motion.cuts);
    showLabels(scene);
    bars[2].show();
    return moving || waiting;
  };
});

function topLeavesUnder({ search }, { depth, node }) {
  return search.traces.filter(({ path }) => path[depth] === node).map(({ leaf }) => leaf);
}

// From a little under the weakest first token on the axis, or the like at a later step, to the best.
function scoreRange({ scores }, rows) {
  const weakest = (level) => level.subarray(0, rows).findLast(Number.isFinite) ?? 0;
  return [Math.min(...scores.map(weakest)) - 0.5, scores[0][0]];
}
