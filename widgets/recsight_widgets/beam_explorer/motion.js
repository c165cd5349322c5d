// The nodes on screen, each easing towards its place. A change reaches each later step a moment
// after the one before, which is what shows that a cut here causes the losses there.

const CASCADE = 110; // ms from one step to the next
const EASE = 70; // ms for a node to cover 63% of its way
const FALL = 36; // pixels that a node drops as it leaves

export class Motion {
  /** Per depth, a Map from node to { y, alpha, kept, ghost, to }; `to` is its latest target. */
  sprites;
  /** Per depth, the y of the cut line. */
  cuts = [];
  #queues;
  #last = 0;

  constructor(depth) {
    this.sprites = Array.from({ length: depth }, () => new Map());
    this.#queues = this.sprites.map(() => []);
  }

  /** Head for `search`, starting now at depth `first` and later below it. */
  aim(search, tree, frame, first, now) {
    this.#queues = this.#queues.map((queue, d) => {
      const due = now + CASCADE * Math.max(0, d - first);
      const next = { due, targets: targets(search, tree, frame, d) };
      return [...queue.filter((earlier) => earlier.due < due), next];
    });
  }

  /** Move everything on to time `now`, or all the way. Returns whether more frames are needed. */
  advance(now, tree, frame, cuts, { instant, held }) {
    const share = instant ? 1 : 1 - Math.exp(-(this.#last ? now - this.#last : 16) / EASE);
    let moving = false;
    const ease = (value, goal, close) => {
      const next = value + (goal - value) * share;
      if (Math.abs(goal - next) < close) return goal;
      moving = true;
      return next;
    };

    this.cuts = cuts.map((y, d) => (d === held ? y : ease(this.cuts[d] ?? y, y, 0.3)));
    this.sprites.forEach((sprites, d) => {
      const due = this.#queues[d].filter((entry) => instant || entry.due <= now);
      this.#queues[d] = this.#queues[d].slice(due.length);
      moving ||= this.#queues[d].length > 0;
      if (due.length) this.#retarget(d, due.at(-1).targets, tree, frame);
      for (const [node, sprite] of sprites) {
        sprite.y = ease(sprite.y, sprite.to.y, 0.3);
        for (const part of FADES) sprite[part] = ease(sprite[part], sprite.to[part], 0.03);
        if (sprite.alpha === 0 && sprite.to.alpha === 0) sprites.delete(node);
      }
    });
    this.#last = moving ? now : 0;
    return moving;
  }

  #retarget(d, targets, tree, frame) {
    const sprites = this.sprites[d];
    for (const [node, sprite] of sprites) {
      if (targets.has(node) || sprite.to.alpha === 0) continue;
      const y = Math.min(sprite.y + FALL, frame.height);
      sprite.to = { ...sprite.to, y, alpha: 0, kept: 0, role: null };
    }
    // A whole new column grows out of its parents; a node that returns fades in where it belongs.
    const growing = sprites.size === 0;
    for (const [node, to] of targets) {
      const parent = this.sprites[d - 1]?.get(tree.parents[d][node]) ?? frame.root;
      if (!sprites.has(node)) sprites.set(node, { ...to, alpha: 0, y: growing ? parent.y : to.y });
      sprites.get(node).to = to;
    }
  }
}

const FADES = ["alpha", "kept", "ghost"];

// A node's role says what becomes of the exact top-k items under it:
// "found" (at least one is), "doomed" (all fall later), "lost" (here) or "gone" (earlier).
function targets({ columns, traces, scored, decided }, tree, frame, d) {
  const { candidates, ranks, width } = columns[d];
  const result = new Map();
  const place = (node, rank) => {
    const kept = Number(rank <= width || d >= decided);
    result.set(node, { y: frame.middle(rank), alpha: 1, kept, ghost: 0, rank, leaves: [] });
  };
  if (d < scored) candidates.slice(0, frame.rows).forEach((node, i) => place(node, i + 1));

  // A small tree also shows the nodes that the beam never scores, at the foot of their column.
  if (frame.roomy) {
    const unseen = [...tree.parents[d].keys()].filter((node) => !result.has(node));
    const first = d < scored ? frame.rows - unseen.length : 0;
    unseen.forEach((node, i) => {
      const y = frame.middle(first + i + 1);
      result.set(node, { y, alpha: 1, kept: 0, ghost: 1, rank: 0, leaves: [] });
    });
  }

  for (const { leaf, path, fell } of d < scored ? traces : []) {
    const node = path[d];
    if (ranks[node] && !result.has(node)) place(node, ranks[node]);
    const target = result.get(node);
    if (!target) continue;
    target.leaves.push(leaf);
    if (!fell) target.role = "found";
    else target.role ??= ["doomed", "lost", "gone"][1 + Math.sign(d + 1 - fell)];
  }
  return result;
}
