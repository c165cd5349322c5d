// What a schedule of widths keeps of a recording: the twin of Python's `Recording.replay`.

import { budgetOf } from "./budget.js";

export class Replay {
  /** `counts[d][user]` nodes in score order, each with its parent's rank in `parents[d]`. */
  constructor({ counts, parents, k }) {
    this.k = k;
    this.depth = counts.length;
    this.users = counts[0].length;
    // One array type throughout lets the engine compile the inner loop once.
    this.counts = counts.map((level) => Int32Array.from(level));
    this.parents = parents.map((level) => Int32Array.from(level));
    /** `starts[d][user]` is where that user's nodes begin in any per-node array of depth d. */
    this.starts = this.counts.map(startsOf);
    const longest = (level) => level.reduce((most, count) => Math.max(most, count), 0);
    this.scratch = this.counts.map((level) => new Int32Array(longest(level)));
  }

  /** Per depth, each of one user's nodes: 0 if it is kept, or the step (from 1) where it fell. */
  fates(user, widths) {
    this.#walk(user, widths, Infinity);
    return this.scratch.map((level, d) => level.slice(0, this.counts[d][user]));
  }

  /** How many of one user's exact top k are lost. */
  lost(user, widths, k = this.k) {
    const leaves = this.#walk(user, widths, k);
    return this.scratch.at(-1).subarray(0, leaves).filter(Boolean).length;
  }

  /** { searchRecall, lostAtStep, budget } over all users. */
  outcome(widths, k = this.k) {
    const tally = new Int32Array(this.depth + 1);
    const leafCounts = this.counts.at(-1);
    const leafFates = this.scratch.at(-1);
    let wanted = 0;
    for (let user = 0; user < this.users; user++) {
      const leaves = Math.min(k, leafCounts[user]);
      wanted += leaves;
      if (this.#fits(user, widths, leaves)) continue;
      this.#walk(user, widths, k);
      for (let leaf = 0; leaf < leaves; leaf++) tally[leafFates[leaf]]++;
    }
    const lostAtStep = [...tally.subarray(1)];
    const lost = lostAtStep.reduce((total, count) => total + count);
    return { searchRecall: 1 - lost / wanted, lostAtStep, budget: budgetOf(widths) };
  }

  // Most users have fewer prefixes that matter than the beam has room for.
  #fits(user, widths, leaves) {
    const last = this.depth - 1;
    for (let d = 0; d < last; d++) if (this.counts[d][user] > widths[d]) return false;
    return leaves <= widths[last];
  }

  // Fills `scratch` with fates, as far as the first `leaves` leaves, and says how many that was.
  #walk(user, widths, leaves) {
    let above = ROOT;
    let count = 0;
    for (let d = 0; d < this.depth; d++) {
      count = this.counts[d][user];
      if (d === this.depth - 1 && leaves < count) count = leaves;
      const fates = this.scratch[d];
      cut(this.parents[d], this.starts[d][user], count, above, widths[d], d + 1, fates);
      above = fates;
    }
    return count;
  }
}

const ROOT = new Int32Array(1);

// One beam step: a node inherits its parent's fall, or else falls here once the beam is full.
// It has no branches, because whether a parent is alive can't be predicted.
function cut(parents, start, count, above, width, step, fates) {
  let room = width | 0;
  for (let node = 0; node < count; node++) {
    const inherited = above[parents[start + node]];
    const candidate = (inherited - 1) >> 31; // -1 if the parent was kept, else 0
    room = (room + candidate) | 0;
    fates[node] = inherited | (candidate & (room >> 31) & step);
  }
}

function startsOf(counts) {
  const starts = new Int32Array(counts.length + 1);
  counts.forEach((count, user) => (starts[user + 1] = starts[user] + count));
  return starts;
}
