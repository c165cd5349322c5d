// What schedules lose for one model and one K. A point is { name, widths, budget, lost, recall }.

import { budgetOf } from "../shared/budget.js";
import { sum } from "../shared/numbers.js";
import { Replay } from "../shared/replay.js";

export class Ledger {
  #replay;
  #remembered = new Map();

  constructor(model, k, presets, previous) {
    Object.assign(this, { model, k });
    this.#replay = previous?.model === model ? previous.#replay : replayOf(model, k);
    this.total = sum(this.#replay.counts.at(-1).map((count) => Math.min(count, k)));
    this.tuned = this.#curve(model.curves[k].tuned, "Best for its budget");
    this.uniform = this.#curve(model.curves[k].uniform, "Same width at every step");
    this.presets = Object.entries(presets).map(([name, widths]) => this.recalled(widths, name));
  }

  /** The point of any schedule, with its `lostAtStep`. */
  replay(widths) {
    const { lostAtStep } = this.#replay.outcome(widths, this.k);
    return { ...this.#point(widths, sum(lostAtStep)), lostAtStep };
  }

  /** The same for a schedule that stays on show, which is replayed only once. */
  recalled(widths, name) {
    const key = String(widths);
    if (!this.#remembered.has(key)) this.#remembered.set(key, this.replay(widths));
    return { ...this.#remembered.get(key), name };
  }

  bestWithin(budget) {
    return this.tuned.findLast((point) => point.budget <= budget);
  }

  // Each row of the table is a schedule's widths, then the items that it loses.
  #curve(table, name) {
    const { depth } = this.#replay;
    return Array.from({ length: table.length / (depth + 1) }, (_, i) => {
      const row = [...table.subarray(i * (depth + 1), (i + 1) * (depth + 1))];
      return { ...this.#point(row.slice(0, depth), row[depth]), name };
    });
  }

  #point(widths, lost) {
    return { widths, lost, budget: budgetOf(widths), recall: 1 - lost / this.total };
  }
}

function replayOf({ counts, parents }, k) {
  return new Replay({ counts, parents: [new Uint8Array(sum(counts[0])), ...parents], k });
}
