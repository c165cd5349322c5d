// Everything the explorer says: names, the sentence at the top, and tooltips.

import { html } from "../shared/dom.js";
import { counted, fixed, grouped } from "../shared/numbers.js";

export function probability(score) {
  const value = Math.exp(score);
  return value >= 0.001 ? value.toFixed(3).replace(/0$/, "") : value.toExponential(0);
}

export class Names {
  constructor(tokenLabels, itemNames) {
    Object.assign(this, { tokenLabels, itemNames });
  }

  token(depth, token) {
    return this.tokenLabels[depth]?.[token] || String(token);
  }

  /** Where every step has names they spell the prefix; otherwise its numbers do. */
  prefix(tree, depth, node) {
    const tokens = tree.path(depth, node).map((each, d) => tree.tokens[d][each]);
    const spelt = this.#spellsItems(tree) ? tokens.map((token, d) => this.token(d, token)) : tokens;
    return spelt.join(" › ");
  }

  /** The label of a token whose prefix is spelt in numbers. */
  gloss(tree, depth, node) {
    return this.#spellsItems(tree)
      ? ""
      : (this.tokenLabels[depth]?.[tree.tokens[depth][node]] ?? "");
  }

  item(tree, leaf) {
    const item = tree.items[leaf];
    if (this.itemNames[item]) return this.itemNames[item];
    if (this.#spellsItems(tree)) return this.prefix(tree, tree.depth - 1, leaf);
    const family = this.gloss(tree, 0, tree.path(tree.depth - 1, leaf)[0]);
    return family ? `${family} › item ${item}` : `Item ${item}`;
  }

  #spellsItems(tree) {
    return this.tokenLabels.length === tree.depth;
  }
}

/** The result, and a second line that says why, or what to try. */
export function story({ columns, traces, lost, scored, decided, done }) {
  const best = traces.length === 1 ? "the best item" : `the ${traces.length} best items`;
  const some = (count) => (traces.length === 1 ? best : `${count} of ${best}`);
  if (scored === 0) return ["The beam starts with the empty prefix.", `Step on to follow ${best}.`];
  if (!done) {
    const { candidates, kept } = columns[scored - 1];
    const count = counted(candidates.length, "candidate");
    if (decided < scored) {
      const from = scored === 1 ? "The root" : "Each kept prefix";
      return [`Step ${scored} scores ${count}.`, `${from} is extended by every valid token.`];
    }
    const here = lost.filter(({ fell }) => fell === scored).length;
    const toll = here ? `That loses ${some(here)}.` : "No top item falls at this cut.";
    return [`Step ${scored} keeps ${grouped(kept)} of ${count}.`, toll];
  }
  if (!lost.length) {
    const all = traces.length === 1 ? best : `all of ${best}`;
    return [`The beam finds ${all}.`, "Drag an orange line up to narrow its step."];
  }
  const step = Math.min(...lost.map(({ fell }) => fell));
  const ranks = lost.filter(({ fell }) => fell === step).map(({ rank }) => rank);
  return [
    `The beam loses ${some(lost.length)}.`,
    `Step ${step} keeps ${grouped(columns[step - 1].width)} but needs ` +
      `${grouped(Math.max(...ranks))}: drag its orange line down.`,
  ];
}

export function fate({ fell, rank }, done) {
  if (fell) return `✕ step ${fell}, rank ${grouped(rank)}`;
  return done ? "✓ found" : "still in the beam";
}

const strong = (text) => html("strong", {}, text);
const muted = (text) => html("span", { class: "rs-muted" }, text);

export function describeNode({ tree, search, names }, depth, node) {
  const score = tree.scores[depth][node];
  const gloss = names.gloss(tree, depth, node);
  const lines = [
    strong(names.prefix(tree, depth, node) + (gloss && ` (${gloss})`)),
    standing(search, depth, node),
    muted(`Score ${fixed(score)}, probability ${probability(score)}`),
  ];
  const leaves = tree.leavesUnder(depth, node);
  const entry = (leaf) =>
    html("div", { class: "rs-ellipsis" }, muted(`#${grouped(leaf + 1)} `), names.item(tree, leaf));
  const heading = `${counted(leaves.length, "item")} under it, by exact rank:`;
  return [
    ...lines,
    html("hr"),
    ...(depth < tree.depth - 1 ? [heading] : []),
    ...leaves.slice(0, 4).map(entry),
  ];
}

export function describeItem({ tree, search, names }, leaf) {
  const last = tree.depth - 1;
  const steps = tree
    .path(last, leaf)
    .map((node, d) => `Step ${d + 1}: ${standing(search, d, node)}`);
  const code = `${names.prefix(tree, last, leaf)}, score ${fixed(tree.scores[last][leaf])}`;
  return [strong(names.item(tree, leaf)), muted(code), html("hr"), ...steps];
}

function standing({ columns, scored, decided }, depth, node) {
  if (depth >= scored) return "Not scored yet";
  const { ranks, candidates, width } = columns[depth];
  if (!ranks[node]) return "Never scored: its prefix was pruned";
  const place = `Rank ${grouped(ranks[node])} of ${grouped(candidates.length)}`;
  return depth < decided ? `${place}, ${ranks[node] <= width ? "kept" : "pruned"}` : place;
}
