// One user's scored tree, and what a beam does in it. Depths and nodes count from 0.

export class Tree {
  constructor(trees, replay, user) {
    const own = (level, d) => level.subarray(replay.starts[d][user], replay.starts[d][user + 1]);
    this.replay = replay;
    this.user = user;
    this.depth = replay.depth;
    this.parents = replay.parents.map(own);
    this.tokens = trees.tokens.map(own);
    this.scores = trees.scores.map(own);
    this.items = own(trees.items, this.depth - 1);
  }

  /** The nodes from step 1 down to this one. */
  path(depth, node) {
    return depth < 0 ? [] : [...this.path(depth - 1, this.parents[depth][node]), node];
  }

  /** The leaves under a node, best first. A leaf's number is its place in the exact ranking. */
  leavesUnder(depth, node) {
    const leaves = [];
    for (let leaf = 0; leaf < this.items.length; leaf++) {
      let above = leaf;
      for (let d = this.depth - 1; d > depth; d--) above = this.parents[d][above];
      if (above === node) leaves.push(leaf);
    }
    return leaves;
  }

  /**
   * Per step, the candidates in rank order and each node's rank (0 if it is never scored).
   * Per exact top-k item, its path and the step at which it fell (0 if it is found).
   */
  search(widths, k) {
    const fates = this.replay.fates(this.user, widths);
    const columns = fates.map((level, d) => {
      const candidates = [];
      const ranks = new Int32Array(level.length);
      for (let node = 0; node < level.length; node++) {
        if (level[node] === 0 || level[node] === d + 1) ranks[node] = candidates.push(node);
      }
      const width = widths[d];
      return { candidates, ranks, width, kept: Math.min(width, candidates.length) };
    });
    const traces = Array.from(fates.at(-1).subarray(0, k), (fell, leaf) => {
      const path = this.path(this.depth - 1, leaf);
      return { leaf, path, fell, rank: fell && columns[fell - 1].ranks[path[fell - 1]] };
    });
    return { columns, traces };
  }
}

/**
 * A search as seen part-way: `scored` steps have their candidates, and `decided` have been cut.
 * What falls later has not fallen yet.
 */
export function partway({ columns, traces }, scored, decided) {
  const soFar = traces.map((trace) => (trace.fell > decided ? { ...trace, fell: 0 } : trace));
  const lost = soFar.filter((trace) => trace.fell);
  return { columns, traces: soFar, lost, scored, decided, done: decided === columns.length };
}
