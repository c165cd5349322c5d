// The tuner's sentences.

import { counted, fixed, grouped } from "../shared/numbers.js";

/** A schedule as Python writes it. */
export const tuple = (widths) => `(${widths.join(", ")}${widths.length === 1 ? "," : ""})`;

/** Four decimals, but never a perfect score for a schedule that loses something. */
export const recallText = ({ recall, lost }) => fixed(lost ? Math.min(recall, 0.9999) : recall, 4);

const lossText = (lost) => (lost ? grouped(lost) : "none");

/** The result, and how it compares with the best schedule for its budget. */
export function story({ ledger, now, best }) {
  const { total, k } = ledger;
  const items = counted(total, `top-${k} item`);
  const result = now.lost ? `Loses ${grouped(now.lost)} of ${items}.` : `Finds all ${items}.`;
  return [result, comparison(now, best, k)];
}

function comparison(now, best, k) {
  const last = now.widths.at(-1);
  if (last < k) return `A last step of ${last} can't return ${k} items, and widening it is free.`;
  if (String(now.widths.slice(0, -1)) === String(best.widths.slice(0, -1))) {
    return "This is the best schedule found for its budget.";
  }
  const rival = `best for ${best.budget === now.budget ? "this budget" : `budget ${best.budget}`}`;
  if (now.lost < best.lost) return `On these users that beats the ${rival}: ${grouped(best.lost)}.`;
  return `The ${rival} ${now.lost === best.lost ? "also " : ""}loses ${lossText(best.lost)}.`;
}

export function describe(point, k) {
  return [
    `${tuple(point.widths)}, budget ${grouped(point.budget)}`,
    `Search Recall@${k} ${recallText(point)}, loses ${lossText(point.lost)}`,
  ];
}

export const python = (point, k) =>
  `widths = ${tuple(point.widths)}  # budget ${point.budget}, Search Recall@${k} ${recallText(point)}`;
