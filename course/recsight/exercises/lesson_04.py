"""Exercises of lesson 04: scores, the beam, its budget, and a tree that defeats it."""

import math

import numpy as np

from recsight.exercises.checking import Exercise

Prefix = tuple[str, ...]
Tree = dict[Prefix, dict[str, float]]  # each prefix's next tokens, with their probabilities
Beam = dict[Prefix, float]  # prefixes with their scores


def item_score(tree: Tree, item: Prefix) -> float:
    # item[:step] is the prefix that comes before the token item[step].
    return sum(math.log(tree[item[:step]][token]) for step, token in enumerate(item))


def _returns_the_probability(tree: Tree, item: Prefix) -> float:
    """That is the item's probability. Its score is the logarithm of that."""
    return math.exp(item_score(tree, item))


def _adds_probabilities(tree: Tree, item: Prefix) -> float:
    """You added probabilities. Probabilities multiply; it is their logarithms that add."""
    return sum(tree[item[:step]][token] for step, token in enumerate(item))


def _scores_the_last_token(tree: Tree, item: Prefix) -> float:
    """You scored the last token alone. Every token on the way to the item counts."""
    return math.log(tree[item[:-1]][item[-1]])


def _averages(tree: Tree, item: Prefix) -> float:
    """You took the mean over the tokens. The score is their sum."""
    return item_score(tree, item) / len(item)


def beam_step(tree: Tree, beam: Beam, width: int) -> Beam:
    pool = {}
    for prefix, score in beam.items():
        for token, probability in tree[prefix].items():
            pool[(*prefix, token)] = score + math.log(probability)
    best_first = sorted(pool, key=lambda prefix: -pool[prefix])
    return {prefix: pool[prefix] for prefix in best_first[:width]}


def _width_per_parent(tree: Tree, beam: Beam, width: int) -> Beam:
    """You kept `width` children of *each* prefix. All the children go into one pool and compete
    for the same `width` places."""
    families = [beam_step(tree, {prefix: score}, width) for prefix, score in beam.items()]
    return {prefix: score for family in families for prefix, score in family.items()}


def _forgets_the_parent(tree: Tree, beam: Beam, width: int) -> Beam:
    """You scored each child by its last token alone. Add the score of its parent."""
    return beam_step(tree, dict.fromkeys(beam, 0.0), width)


def _keeps_the_worst(tree: Tree, beam: Beam, width: int) -> Beam:
    """You kept the worst children. Scores are negative, and the best is the one nearest to 0."""
    return dict(list(beam_step(tree, beam, _EVERYTHING).items())[-width:])


def _forgets_the_logarithm(tree: Tree, beam: Beam, width: int) -> Beam:
    """You added a probability to a score. Take its logarithm first."""
    raised = {prefix: {t: math.exp(p) for t, p in tree[prefix].items()} for prefix in beam}
    return beam_step(raised, beam, width)


def run_beam(tree: Tree, widths: list[int]) -> list[Prefix]:
    beam: Beam = {(): 0.0}  # the empty prefix is certain, and log(1) = 0
    for width in widths:
        pool = {}
        for prefix, score in beam.items():
            for token, probability in tree[prefix].items():
                pool[(*prefix, token)] = score + math.log(probability)
        best_first = sorted(pool, key=lambda prefix: -pool[prefix])
        beam = {prefix: pool[prefix] for prefix in best_first[:width]}
    return list(beam)


def _one_width_throughout(tree: Tree, widths: list[int]) -> list[Prefix]:
    """You used the first width at every step. Each step has its own."""
    return run_beam(tree, [widths[0]] * len(widths))


def _prunes_at_the_end(tree: Tree, widths: list[int]) -> list[Prefix]:
    """You pruned only at the end. That finds the best items, but by scoring all of them: a beam
    prunes after every step."""
    return run_beam(tree, [*[_EVERYTHING] * (len(widths) - 1), widths[-1]])


def _returns_the_scores_too(tree: Tree, widths: list[int]) -> Beam:
    """These are the right items, still in a dict with their scores. Return them as a list."""
    return {item: item_score(tree, item) for item in run_beam(tree, widths)}


def budget(widths: list[int]) -> int:
    return 1 + sum(widths[:-1])


def _counts_the_last_step(widths: list[int]) -> int:
    """You counted the last width. Its survivors are finished items, so the model is never asked
    about them."""
    return 1 + sum(widths)


def _forgets_the_root(widths: list[int]) -> int:
    """You are one short. The very first question is about the empty prefix."""
    return sum(widths[:-1])


def _adds_the_widths(widths: list[int]) -> int:
    """You added all the widths. A step asks about the survivors of the step *before* it, and
    step 1 asks about the empty prefix alone."""
    return sum(widths)


def trap(width: int) -> list[list[float]]:
    # Each decoy holds 1.2 shares in all, split between two items. The prize holds 1, unsplit.
    share = 1 / (1.2 * width + 1)
    decoys = [[0.6 * share, 0.6 * share] for _ in range(width)]
    return [*decoys, [share]]


def _springs(families: list[list[float]], width: int) -> bool:
    probabilities = [probability for family in families for probability in family]
    if min(probabilities) <= 0 or not math.isclose(sum(probabilities), 1, abs_tol=1e-3):
        return False
    # A tie is no trap: whichever way it is broken, the best item has to be lost.
    homes = [family for family in families if max(family) == max(probabilities)]
    return all(sum(sum(other) > sum(home) for other in families) >= width for home in homes)


def _trap_without_shares(width: int) -> list[list[float]]:
    """The shape is right, but probabilities must add up to 1. Divide each by the total."""
    return [*[[0.6, 0.6]] * width, [1.0]]


def _trap_for_greedy_search(width: int) -> list[list[float]]:
    """One decoy fools a beam of width 1 only. You need as many decoys as the beam has places."""
    return [[0.3, 0.3], [0.4]]


_EVERYTHING = 10**6  # a width that prunes nothing


def _tree(rng: np.random.Generator, depth: int, tokens: str) -> Tree:
    """A random tree in which no two prefixes of one length are tied."""
    while True:
        tree: Tree = {}
        level: Beam = {(): 0.0}
        tied = False
        for _ in range(depth):
            for prefix in level:
                cuts = np.sort(rng.choice(np.arange(1, 100), len(tokens) - 1, replace=False))
                shares = np.diff([0, *cuts, 100]) / 100
                tree[prefix] = dict(zip(tokens, shares.tolist(), strict=True))
            level = beam_step(tree, level, _EVERYTHING)
            tied |= bool(np.diff(list(level.values())).max() > -1e-9)
        if not tied:
            return tree


def _items(rng: np.random.Generator, size: int) -> tuple[Tree, Prefix]:
    depth = 1 + size // 3
    return _tree(rng, depth, "ab"), tuple(rng.choice(["a", "b"], depth).tolist())


def _beams(rng: np.random.Generator, size: int) -> tuple[Tree, Beam, int]:
    tree = _tree(rng, 2, "ab" if size < 5 else "abc")
    beam = {prefix: round(score, 3) for prefix, score in beam_step(tree, {(): 0.0}, size).items()}
    return {prefix: tree[prefix] for prefix in beam}, beam, int(rng.integers(1, size + 1))


def _searches(rng: np.random.Generator, size: int) -> tuple[Tree, list[int]]:
    depth = 2 if size < 6 else 3
    return _tree(rng, depth, "ab" if size < 4 else "abc"), rng.integers(1, 4, depth).tolist()


EXERCISES = [
    Exercise(
        item_score,
        _items,
        hint="The token at `item[step]` follows the prefix `item[:step]`, so its probability is "
        "`tree[item[:step]][item[step]]`. Add up `math.log` of each.",
        mistakes=[_returns_the_probability, _adds_probabilities, _scores_the_last_token, _averages],
    ),
    Exercise(
        beam_step,
        _beams,
        hint="Fill one dict with every child of every prefix: `(*prefix, token)` is the child. "
        "Then sort that dict's keys by score, highest first, and keep `width` of them.",
        mistakes=[_width_per_parent, _forgets_the_parent, _keeps_the_worst, _forgets_the_logarithm],
    ),
    Exercise(
        run_beam,
        _searches,
        hint="Start from `{(): 0.0}` and call your `beam_step` once per width. If it returns its "
        "prefixes best first, `list(beam)` is the answer.",
        mistakes=[_one_width_throughout, _prunes_at_the_end, _returns_the_scores_too],
    ),
    Exercise(
        budget,
        lambda rng, size: (rng.integers(2, 10, 1 + size // 2).tolist(),),
        hint="Step 1 asks about one prefix. Step 2 asks about the survivors of step 1. Is anything "
        "asked about the survivors of the last step?",
        mistakes=[_counts_the_last_step, _forgets_the_root, _adds_the_widths],
    ),
    Exercise(
        trap,
        lambda rng, size: (int(rng.integers(1, size**2 + 1)),),
        hint="Fill the beam with `width` decoys: families that are heavier than the best item in "
        "total, but made of lighter items. Pick easy weights, then divide all by their sum.",
        mistakes=[_trap_without_shares, _trap_for_greedy_search],
        accepts=_springs,
    ),
]
