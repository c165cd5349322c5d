// Three panels about one user, on one score axis, and two small ones about all training pairs.

import { smallPercent, ticks } from "../shared/chart.js";
import { fixed, grouped, linear, sum } from "../shared/numbers.js";

export const HEIGHT = 420;
const LEFT = 30;
const CROWD = { middle: 76, reach: 34 };
const LANES = { training: 122, heldOut: 138 };
const PICKS = { title: 168, top: 184, base: 266 };
const WEIGHT = { title: 298, top: 316, base: 380 };

const sideWidth = (chart) => Math.max(150, Math.round(0.24 * chart.width));
const rightEdge = (chart) => chart.width - sideWidth(chart) - 22;

export const scoreScale = (chart, { edges }) =>
  linear([edges[0], edges.at(-1)], [LEFT, rightEdge(chart)]);

/** A dot per item, scattered evenly over its bin. A crowded bin is taller. */
export function paintCrowd(chart, user) {
  const x = scoreScale(chart, user);
  const most = Math.max(...user.items);
  const reach = (bin) => CROWD.reach * ((user.items[bin] ?? 0) / most) ** 0.35;
  let dot = 0;
  user.items.forEach((count, bin) => {
    const points = Array.from({ length: count }, () => {
      dot += 1; // multiples of two unrelated fractions fill a square without clumps
      const [along, up] = [(dot * 0.7548777) % 1, (dot * 0.5698403) % 1];
      const blend = linear([0, 1], [reach(bin), reach(along < 0.5 ? bin - 1 : bin + 1)]);
      const score = user.edges[bin] + along * (user.edges[1] - user.edges[0]);
      return [x(score), CROWD.middle + (2 * up - 1) * blend(Math.abs(along - 0.5))];
    });
    chart.dots(points, "muted", count < 12 ? 1.5 : 0.8, count < 12 ? 0.8 : 0.45);
  });
}

export function paintUser(chart, { user, picks, falsePicks }) {
  const [x, right] = [scoreScale(chart, user), rightEdge(chart)];
  const centre = (bin) => x((user.edges[bin] + user.edges[bin + 1]) / 2);
  const positive = x(user.positive);
  const dashed = { width: 1.5, dash: [4, 3] };
  chart.upright(positive, 40, LANES.training, "green", dashed);
  for (const { top, base } of [PICKS, WEIGHT]) chart.upright(positive, top, base, "green", dashed);

  chart.title(0, 9, `This user's ${grouped(sum(user.items))} items`);
  const tag = { color: "green", kind: "tag", align: positive > right - 70 ? "right" : "center" };
  chart.text(positive, 30, "the pair's positive", tag);
  const training = Array.from(user.training, (score) => [x(score), LANES.training]);
  chart.dots(training, "green", 4, 0.7);
  for (const score of user.heldOut) chart.diamond(x(score), LANES.heldOut, "red");
  chart.text(0, LANES.training, "● training", { color: "green" });
  chart.text(0, LANES.heldOut, "◆ held out", { color: "red" });

  chart.title(0, PICKS.title, `Where ${grouped(sum(picks))} picks land`);
  const height = linear([0, Math.max(...picks)], [0, PICKS.base - PICKS.top]);
  const width = centre(1) - centre(0);
  picks.forEach((count, bin) => {
    if (!count) return;
    const tall = Math.max(1.5, height(count));
    chart.box(centre(bin) - width / 2 + 0.5, PICKS.base - tall, width - 1, tall, "blue", 0.8);
  });
  chart.across(LEFT, right, PICKS.base, "muted");
  falsePicks.forEach((count, bin) => {
    if (count) chart.diamond(centre(bin), PICKS.base + 10, "red", Math.min(9, 3 + count ** 0.5));
  });
  if (sum(falsePicks)) chart.text(0, PICKS.base + 11, "◆ held out", { color: "red" });

  chart.title(0, WEIGHT.title, "How much a pick teaches: its gradient weight");
  const y = linear([0, 1], [WEIGHT.base, WEIGHT.top]);
  chart.grid(y, [0, 0.5, 1], LEFT, right);
  const curve = Array.from(user.curve, (weight, bin) => [centre(bin), y(weight)]);
  chart.line(curve, "ink", { width: 1.5 });
  picks.forEach((count, bin) => {
    if (count) chart.dots([curve[bin]], "blue", 1.5 + count ** 0.33, 0.6);
  });
  chart.axis(x, ticks(user.edges[0], user.edges.at(-1), 8), LEFT, right, WEIGHT.base);
  chart.text(LEFT, HEIGHT - 9, "← easy");
  chart.text((LEFT + right) / 2, HEIGHT - 9, "score", { align: "center" });
  chart.text(right, HEIGHT - 9, "hard →", { align: "right" });
}

export function paintEveryone(chart, { everyone, candidates, first, place }) {
  const edge = chart.width - sideWidth(chart);
  const [left, right] = [edge + 44, chart.width - 16];
  chart.box(edge, 0, sideWidth(chart), HEIGHT, "panel");
  chart.title(edge + 8, 14, "All users");
  chart.text(edge + 8, 31, `${grouped(everyone.pairs)} pairs`);
  const x = linear([0, candidates.length - 1], [left, right]);

  const panel = (top, base, name, values, color, format, tickFormat) => {
    const most = 1.05 * Math.max(...values);
    const y = linear([0, most], [base, top + 38]);
    chart.text(edge + 8, top, name);
    chart.text(edge + 8, top + 17, format(values[first + place]), { color, kind: "title" });
    chart.grid(y, ticks(0, most, 4), left, right, tickFormat);
    chart.axis(x, [0, 3, candidates.length - 1], left, right, base, (i) => String(candidates[i]));
    for (let start = 0; start < values.length; start += candidates.length) {
      const points = candidates.map((_, i) => [x(i), y(values[start + i])]);
      if (start === first) chart.line(points, color, { width: 2.5 });
      else chart.line(points, "muted", { width: 1, alpha: 0.5 });
    }
    chart.spot(x(place), y(values[first + place]), color);
  };
  panel(60, 192, "Gradient weight", everyone.weights, "blue", (value) => fixed(value, 3));
  const asPercent = (share) => `${Number((100 * share).toPrecision(3))}%`;
  panel(234, 366, "Held-out picks", everyone.falseRates, "red", smallPercent, asPercent);
  chart.text((left + right) / 2, 394, "candidates", { align: "center" });
  chart.text(edge + 8, HEIGHT - 10, "thin: other samplers", { kind: "tick" });
}
