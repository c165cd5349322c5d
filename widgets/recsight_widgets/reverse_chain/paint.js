// On the left, three panels on one step axis. On the right, the vector at the present step.

import { ticks } from "../shared/chart.js";
import { clamp, fixed, linear, percent } from "../shared/numbers.js";

export const HEIGHT = 430;
const LEFT = 60;
const SCORE = { top: 42, base: 192 };
const RULES = { title: 212, top: 232, gap: 16 };
const USED = { title: 306, top: 338, base: 390 };
const KIND_STYLES = [
  ["", "muted"],
  ["● ", "green"],
  ["◆ ", "red"],
];

const sideWidth = (chart) => Math.max(196, Math.round(0.32 * chart.width));
const rightEdge = (chart) => chart.width - sideWidth(chart) - 14;

export const stepScale = (chart, last) => linear([last + 0.6, -0.6], [LEFT, rightEdge(chart)]);

export function paintChain(chart, pair, step, shares, epoch) {
  const last = pair.scores.length - 1;
  const [x, right] = [stepScale(chart, last), rightEdge(chart)];
  const width = x(0) - x(1);
  for (const [top, base] of [
    [SCORE.top, SCORE.base],
    [RULES.top - 9, USED.title - 16],
    [USED.top, USED.base],
  ]) {
    chart.box(x(step) - width / 2, top, width, base - top, "grip", 0.28);
  }

  const all = [...pair.band, ...pair.scores, pair.positive_score];
  const [low, high] = [Math.min(...all), Math.max(...all)];
  const y = linear([low, high], [SCORE.base - 7, SCORE.top + 7]);
  const curve = (value) => Array.from(pair.scores, (_, t) => [x(t), y(value(t))]);
  chart.title(0, 9, "The vector's score for this user");
  chart.text(0, 27, "╌ the positive", { color: "green" });
  chart.text(right, 27, "band: 80% of chains", { align: "right" });
  chart.grid(y, ticks(low, high, 5), LEFT, right);
  const [lower, upper] = [0, 1].map((end) => curve((t) => pair.band[2 * t + end]));
  chart.area([...lower, ...upper.toReversed()], "blue", 0.16);
  chart.across(LEFT, right, y(pair.positive_score), "green", { width: 1.5, dash: [4, 3] });
  const chain = curve((t) => pair.scores[t]);
  chart.line(chain, "blue", { width: 1.5, dash: [2, 3] });
  chart.line(chain.slice(step), "blue", { width: 2.5 });
  chart.spot(...chain[step], "blue");

  chart.title(0, RULES.title, "Where each rule stops");
  Object.entries(pair.stops).forEach(([name, stops], lane) => {
    const height = RULES.top + lane * RULES.gap;
    chart.text(LEFT - 5, height, name, { align: "right" });
    chart.across(LEFT, right, height, "grid");
    for (const stop of stops) chart.diamond(x(stop), height, "purple");
  });

  chart.title(0, USED.title, `Adaptive t* of all pairs, epoch ${epoch}`);
  const tall = linear([0, 1], [USED.base, USED.top]);
  chart.grid(tall, [0, 0.5, 1], LEFT, right, percent);
  shares.forEach((share, t) => {
    chart.box(x(t) - width / 2 + 1, tall(share), width - 2, USED.base - tall(share), "purple");
  });
  const noisiest = `${percent(shares[last] + shares[last - 1])} at step ${last - 1} or ${last}`;
  chart.text(right, USED.top - 9, noisiest, { align: "right", color: "purple" });
  chart.axis(x, ticks(0, last, 5), LEFT, right, USED.base);
  chart.text(LEFT, HEIGHT - 9, "noise");
  chart.text((LEFT + right) / 2, HEIGHT - 9, "step t", { align: "center" });
  chart.text(right, HEIGHT - 9, "finished", { align: "right" });
}

export function paintState(chart, pair, step, kinds) {
  const edge = chart.width - sideWidth(chart);
  const [left, right] = [edge + 10, chart.width - 10];
  chart.box(edge, 0, sideWidth(chart), HEIGHT, "panel");
  const size = pair.positive.length;
  const width = (right - left) / size;
  const bars = (values, middle, reach, color) =>
    values.forEach((value, i) => {
      const height = clamp(18 * value, -reach, reach);
      chart.box(left + i * width, middle, 0.8 * width, -height, color);
    });
  chart.title(left, 14, `Its ${size} numbers`);
  bars(pair.states.subarray(step * size, (step + 1) * size), 82, 54, "blue");
  chart.text(left, 150, `The positive: length ${fixed(pair.positive_length, 1)}`, {
    color: "green",
  });
  bars(pair.positive, 188, 28, "green");

  const count = pair.nearest_kinds.length / pair.scores.length;
  chart.title(left, 238, "Nearest real items");
  const middle = left + 0.68 * (right - left);
  chart.text(left, 256, "kind");
  chart.text(middle, 256, "score", { align: "right" });
  chart.text(right, 256, "cosine", { align: "right" });
  for (let rank = 0; rank < count; rank++) {
    const [at, y] = [step * count + rank, 279 + 31 * rank];
    const [kind, similarity] = [pair.nearest_kinds[at], pair.nearest_similarity[at]];
    const [mark, color] = KIND_STYLES[kind];
    const name = kinds[kind].replace(" positive", "");
    chart.text(left, y, `${mark}${name}`, { color });
    chart.text(middle, y, fixed(pair.nearest_scores[at], 1), { align: "right", color: "ink" });
    chart.text(right, y, fixed(similarity), { align: "right", color: "ink" });
    chart.box(left, y + 10, right - left, 4, "grid");
    chart.box(left, y + 10, (right - left) * Math.max(0, similarity), 4, color);
  }
}
