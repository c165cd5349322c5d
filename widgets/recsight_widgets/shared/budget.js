// The prefix budget of a schedule, and the lock that holds it while width moves between steps.

import { clamp, sum } from "./numbers.js";

/** The root, plus every width but the last: finished items are not expanded. */
export const budgetOf = (widths) => 1 + sum(widths.slice(0, -1));

/**
 * `widths` with one step (from 0) set as near to `wanted` as an unchanged budget allows.
 *
 * The other steps give or take in proportion, and stay between 1 and `most`. Pass the widths from
 * when a drag began, so that dragging back restores them.
 */
export function holdBudget(widths, step, wanted, most = Infinity) {
  const last = widths.length - 1;
  if (step === last) return widths.with(step, clamp(wanted, 1, most));
  const others = [...widths.keys()].filter((other) => other !== step && other !== last);
  if (others.length === 0) return [...widths];

  const total = budgetOf(widths) - 1;
  const ceiling = Math.max(most, ...widths);
  const least = Math.max(1, total - others.length * ceiling);
  const result = widths.with(step, clamp(wanted, least, Math.min(ceiling, total - others.length)));
  const rest = total - result[step];
  const share = (other) => (widths[other] * rest) / (total - widths[step]);
  for (const other of others) result[other] = clamp(Math.floor(share(other)), 1, ceiling);

  // Rounding and the limits leave a remainder: each unit goes to the step furthest from its share.
  for (let gap = total - budgetOf(result) + 1; gap !== 0; gap -= Math.sign(gap)) {
    const unit = Math.sign(gap);
    const free = others.filter((other) => result[other] !== (unit > 0 ? ceiling : 1));
    const need = (other) => unit * (share(other) - result[other]);
    result[free.reduce((best, other) => (need(other) > need(best) ? other : best))] += unit;
  }
  return result;
}
