// Two panels on one score axis: the cloud of noised copies, and their score step by step.

import { ticks } from "../shared/chart.js";
import { clamp, linear, percent } from "../shared/numbers.js";
import { addNoise } from "./formulas.js";

export const HEIGHT = 384;
const [TOP, BASE, AXIS] = [58, 344, 30];

export function layout(width, { pair, positive, level, signal }) {
  // A grip stays within the pair's own reach, so that the axis never shifts under a drag.
  const reach = [-1.6 * pair.length, Math.max(pair.positive, pair.level) + 1.3 * pair.length];
  const [low, high] = [Math.min(reach[0], positive, level), Math.max(reach[1], positive, level)];
  const room = 0.05 * (high - low);
  const planeRight = Math.round(0.31 * width);
  const [left, right] = [planeRight + 86, width - 84];
  return {
    reach: [low + 0.005, high - 0.005],
    ticks: ticks(low - room, high + room, 7),
    planeRight,
    left,
    right,
    x: linear([0, signal.length - 1], [left, right]),
    y: linear([low - room, high + room], [BASE, TOP]),
  };
}

export function paint(chart, frame, scene) {
  chart.box(AXIS, TOP, frame.planeRight - AXIS, BASE - TOP, "panel");
  chart.grid(frame.y, frame.ticks, AXIS, frame.right);
  chart.text(0, TOP - 10, "score");
  chart.across(AXIS, frame.right + 6, frame.y(scene.level), "amber", { width: 2 });
  paintPlane(chart, frame, scene);
  paintDecay(chart, frame, scene);
}

function paintPlane(
  chart,
  { y, planeRight, left },
  { pair, positive, level, signal, step, noise },
) {
  const x = linear([-2.6, Math.max(2.6, pair.aside + 1)], [AXIS, planeRight]);
  const points = (flat, place) =>
    Array.from({ length: flat.length / 2 }, (_, i) => place(flat[2 * i], flat[2 * i + 1]));
  const unseen = points(pair.unseen, (along, aside) => [x(aside), y(pair.length * along)]);
  const copies = points(noise, (along, aside) => [
    x(addNoise(pair.aside, signal[step], aside)),
    y(addNoise(positive, signal[step], pair.length * along)),
  ]);
  chart.within(AXIS, TOP, planeRight - AXIS, BASE - TOP, () => {
    chart.dots(unseen, "muted", 1, 0.5);
    chart.dots(copies, "blue", 2.2, 0.55);
  });
  chart.across(x(pair.aside), left, y(positive), "green", { width: 1, dash: [2, 3] });
  chart.spot(x(pair.aside), y(positive), "green", 6);
  chart.title(0, 9, `${copies.length} noised copies`);
  const above = copies.filter(([, height]) => height < y(level)).length / copies.length;
  chart.text(0, 26, `${percent(above)} score above μ−`, { color: "blue" });
  chart.text(AXIS, BASE + 13, "● the positive", { color: "green" });
  chart.text(AXIS, BASE + 30, "▪ unseen items");
}

function paintDecay(chart, frame, { pair, positive, level, signal, step, turn, rule }) {
  const { x, y, left, right } = frame;
  const curve = (deviations) =>
    signal.map((kept, t) => [x(t), y(addNoise(positive, kept, deviations * pair.length))]);
  const [mean, upper, lower] = [0, 1, -1].map(curve);
  chart.within(left - 2, TOP, right - left + 4, BASE - TOP, () => {
    chart.area([...upper, ...lower.toReversed()], "blue", 0.16);
    chart.line(mean, "blue", { width: 2.5 });
    chart.upright(x(step), upper[step][1], lower[step][1], "blue", { width: 2 });
  });

  const flag = (t, height, text, color) => {
    const place = clamp(x(t), left + 10, chart.width - 60);
    chart.text(place, height, text, { color, align: "center", kind: "tag" });
  };
  chart.upright(x(rule), 38, BASE, "purple", { width: 2, dash: [5, 4] });
  flag(rule, 30, `rule: t* = ${rule}`, "purple");
  if (turn >= 0) {
    chart.upright(x(turn), TOP - 2, BASE, "ink", { width: 1.5 });
    chart.diamond(x(turn), turn ? y(level) : y(positive), "ink", 6);
    flag(turn, 48, `theory: t = ${turn}`, "ink");
  } else flag(signal.length / 2, 48, "theory: no crossing", "red");
  chart.spot(...mean[step], "blue");

  chart.title(left, 9, "Their score: mean ± spread");
  chart.axis(x, ticks(0, signal.length - 1, 5), left, right, BASE);
  chart.text((left + right) / 2, BASE + 30, "step t: more noise →", { align: "center" });
}
