"""Exercises of lesson 02: the nearest code, residual quantisation, entropy and collisions."""

import numpy as np

from recsight.arrays import Floats
from recsight.exercises.checking import Exercise


def nearest_token(vector: Floats, codebook: Floats) -> int:
    return int(np.linalg.norm(codebook - vector, axis=1).argmin())


def _takes_the_farthest(vector: Floats, codebook: Floats) -> int:
    """That is the farthest entry. You want the smallest distance: `argmin`."""
    return int(np.linalg.norm(codebook - vector, axis=1).argmax())


def _takes_the_largest_dot_product(vector: Floats, codebook: Floats) -> int:
    """You took the largest dot product, which favours long entries. Use the distance."""
    return int((codebook @ vector).argmax())


def _returns_the_entry(vector: Floats, codebook: Floats) -> Floats:
    """That is the entry itself. The token is its row number."""
    return codebook[nearest_token(vector, codebook)]


def rebuild(code: list[int], codebooks: Floats) -> Floats:
    return np.sum([codebooks[level][token] for level, token in enumerate(code)], axis=0)


def _uses_one_codebook(code: list[int], codebooks: Floats) -> Floats:
    """You looked every token up in the first codebook. Each level has its own."""
    return codebooks[0][code].sum(axis=0)


def _takes_the_last_move(code: list[int], codebooks: Floats) -> Floats:
    """That is the last move alone. Each move starts where the one before ended, so add them."""
    return codebooks[-1][code[-1]]


def _averages_the_moves(code: list[int], codebooks: Floats) -> Floats:
    """You averaged the moves. They are taken one after another, so they add."""
    return rebuild(code, codebooks) / len(code)


def entropy_bits(counts: list[int]) -> float:
    shares = [count / sum(counts) for count in counts if count > 0]
    return -sum(share * np.log2(share) for share in shares)


def _answers_in_nats(counts: list[int]) -> float:
    """You used the natural logarithm. Bits need base 2: `np.log2`."""
    return entropy_bits(counts) * np.log(2)


def _drops_the_minus(counts: list[int]) -> float:
    """The logarithm of a share is negative, which is why the formula starts with a minus."""
    return -entropy_bits(counts)


def _skips_the_shares(counts: list[int]) -> float:
    """You used the counts as they are. Divide by their total first."""
    return -sum(count * np.log2(count) for count in counts if count > 0)


def collision_tokens(codes: list[tuple[int, ...]]) -> list[int]:
    return [codes[:row].count(code) for row, code in enumerate(codes)]


def _numbers_every_item(codes: list[tuple[int, ...]]) -> list[int]:
    """The IDs are distinct, but now the last token has as many values as there are items. Start
    again from 0 for each code."""
    return list(range(len(codes)))


def _counts_from_one(codes: list[tuple[int, ...]]) -> list[int]:
    """Tokens are row numbers in a table, so they count from 0."""
    return [token + 1 for token in collision_tokens(codes)]


def _sees_only_neighbours(codes: list[tuple[int, ...]]) -> list[int]:
    """You compared each code with the one just before it. Twins can be anywhere in the list."""
    tokens = [0]
    for row in range(1, len(codes)):
        tokens.append(tokens[-1] + 1 if codes[row] == codes[row - 1] else 0)
    return tokens


def _numbers_each_group(tokens: list[int], codes: list[tuple[int, ...]]) -> bool:
    """Any order within a group is right."""
    if not isinstance(tokens, list | tuple) or len(tokens) != len(codes):
        return False
    return set(zip(codes, tokens, strict=True)) == set(
        zip(codes, collision_tokens(codes), strict=True)
    )


def _vector_and_codebook(rng: np.random.Generator, size: int) -> tuple[Floats, Floats]:
    while True:
        vector, codebook = rng.normal(size=2).round(1), rng.normal(size=(size + 1, 2)).round(1)
        if np.diff(np.sort(np.linalg.norm(codebook - vector, axis=1)))[0] > 0.05:  # no near tie
            return vector, codebook


def _code_and_codebooks(rng: np.random.Generator, size: int) -> tuple[list[int], Floats]:
    levels = 1 + size // 2
    return rng.integers(2, size=levels).tolist(), rng.normal(size=(levels, 2, 2)).round(1)


def _counts(rng: np.random.Generator, size: int) -> tuple[list[int]]:
    return ([int(rng.integers(1, 5)), *rng.integers(5, size=size).tolist()],)


def _codes(rng: np.random.Generator, size: int) -> tuple[list[tuple[int, ...]]]:
    return ([tuple(code) for code in rng.integers(2, size=(size + 1, 2)).tolist()],)


EXERCISES = [
    Exercise(
        nearest_token,
        _vector_and_codebook,
        hint="`codebook - vector` has a row per entry. Measure them with `np.linalg.norm`.",
        mistakes=[_takes_the_farthest, _takes_the_largest_dot_product, _returns_the_entry],
    ),
    Exercise(
        rebuild,
        _code_and_codebooks,
        hint="`codebooks[level][token]` is one move. Where are you after making them all?",
        mistakes=[_uses_one_codebook, _takes_the_last_move, _averages_the_moves],
    ),
    Exercise(
        entropy_bits,
        _counts,
        hint="Leave out the counts of 0: they add nothing, and their logarithm is not a number.",
        mistakes=[_answers_in_nats, _drops_the_minus, _skips_the_shares],
    ),
    Exercise(
        collision_tokens,
        _codes,
        hint="For each code, ask how many times you have met it so far.",
        mistakes=[_numbers_every_item, _counts_from_one, _sees_only_neighbours],
        accepts=_numbers_each_group,
    ),
]
