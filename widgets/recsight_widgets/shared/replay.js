// What a schedule of widths keeps of a recording: the twin of Python's `Recording.replay`.

import { budgetOf } from "./budget.js";
import { sum } from "./numbers.js";

export class Replay {
  #fates; // per depth, reused from user to user
  #decidingFor;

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
    this.#fates = this.counts.map(
      (level) => new Int32Array(Math.max(0, largest(level, 0, this.users))),
    );
  }

  /** Per depth, each of one user's nodes: 0 if it is kept, or the step (from 1) where it fell. */
  fates(user, widths) {
    this.#walk(user, widths, this.counts);
    return this.#fates.map((level, d) => level.slice(0, this.counts[d][user]));
  }

  /** How many of one user's exact top k are lost. */
  lost(user, widths, k = this.k) {
    const counts = this.#deciding(k);
    this.#walk(user, widths, counts);
    return this.#fates.at(-1).subarray(0, counts.at(-1)[user]).filter(Boolean).length;
  }

  /** { searchRecall, lostAtStep, budget } over all users. */
  outcome(widths, k = this.k) {
    const counts = this.#deciding(k);
    const [leafCounts, leafFates] = [counts.at(-1), this.#fates.at(-1)];
    const tally = new Int32Array(this.depth + 1);
    let wanted = 0;
    for (let user = 0; user < this.users; user++) {
      const leaves = leafCounts[user];
      wanted += leaves;
      if (fits(user, widths, counts)) continue;
      this.#walk(user, widths, counts);
      for (let leaf = 0; leaf < leaves; leaf++) tally[leafFates[leaf]]++;
    }
    const lostAtStep = [...tally.subarray(1)];
    return { searchRecall: 1 - sum(lostAtStep) / wanted, lostAtStep, budget: budgetOf(widths) };
  }

  // Per depth and user, how many nodes decide the top k: the first k leaves, and above them
  // every node as far as the last parent of one that decides.
  #deciding(k) {
    if (this.#decidingFor?.k !== k) {
      const counts = [this.counts.at(-1).map((count) => Math.min(count, k))];
      for (let d = this.depth - 1; d > 0; d--) {
        const [parents, starts] = [this.parents[d], this.starts[d]];
        const reach = (count, user) => largest(parents, starts[user], count) + 1;
        counts.unshift(counts[0].map(reach));
      }
      this.#decidingFor = { k, counts };
    }
    return this.#decidingFor.counts;
  }

  #walk(user, widths, counts) {
    let above = ROOT;
    for (let d = 0; d < this.depth; d++) {
      const fates = this.#fates[d];
      cut(this.parents[d], this.starts[d][user], counts[d][user], above, widths[d], d + 1, fates);
      above = fates;
    }
  }
}

// Most users have fewer prefixes that matter than the beam has room for.
function fits(user, widths, counts) {
  for (let d = 0; d < counts.length; d++) if (counts[d][user] > widths[d]) return false;
  return true;
}

function largest(values, start, count) {
  let most = -1;
  for (let i = start; i < start + count; i++) most = Math.max(most, values[i]);
  return most;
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
