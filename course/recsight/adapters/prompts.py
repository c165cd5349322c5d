"""How codes and histories are spelled in a tokenizer's vocabulary."""

import re
from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any

import numpy as np

from recsight.arrays import Ints
from recsight.search.checks import at_least_one, whole_numbers

TOKENS = "<{letter}_{code}>"
MAX_CODE = 2**20


class Prompts:
    """Turns users into the token ids that their model reads."""

    def __init__(
        self,
        tokenizer: Any,
        codes: Ints,
        histories: Sequence[Ints],
        tokens: str | Sequence[str],
        prompt: str,
        separator: str,
        max_items: int,
    ) -> None:
        if "{history}" not in prompt:
            raise ValueError(f"the prompt must say where the {{history}} goes, unlike {prompt!r}")
        self.tokenizer, self.codes = tokenizer, codes
        self.prompt, self.separator = prompt, separator
        latest = slice(-at_least_one(max_items, "max_items"), None)
        self.histories = [
            _checked(history, user, len(codes))[latest] for user, history in enumerate(histories)
        ]
        self.spellings = _per_step(tokens, depth=codes.shape[1])
        vocabulary = tokenizer.get_vocab()
        self.levels = [
            _level(vocabulary, spelling, column)
            for spelling, column in zip(self.spellings, codes.T, strict=True)
        ]
        """levels[d][code] is the id of that token of step d + 1, or -1 if there is none."""

    def ids(self, users: Ints) -> list[list[int]]:
        if not 0 <= min(users) <= max(users) < len(self.histories):
            raise ValueError(f"this scorer's users are 0 .. {len(self.histories) - 1}")
        return self.tokenizer([self.text(user) for user in users], verbose=False)["input_ids"]

    def text(self, user: int) -> str:
        items = (
            "".join(
                spelling.replace("{code}", str(token))
                for spelling, token in zip(self.spellings, code, strict=True)
            )
            for code in self.codes[self.histories[user]].tolist()
        )
        return self.prompt.replace("{history}", self.separator.join(items))


def _checked(history: Ints, user: int, items: int) -> Ints:
    rows = whole_numbers(history, "a history")
    if not len(rows) or rows.min() < 0 or rows.max() >= items:
        raise ValueError(f"user {user}'s history must hold one or more of rows 0 .. {items - 1}")
    return rows


def _per_step(tokens: str | Sequence[str], depth: int) -> list[str]:
    if isinstance(tokens, str):
        tokens = [tokens.replace("{letter}", letter) for letter in ascii_lowercase[:depth]]
    if len(tokens) != depth or any(spelling.count("{code}") != 1 for spelling in tokens):
        raise ValueError(
            f"tokens must be a spelling with one {{code}}, such as {TOKENS}, or {depth} of them"
        )
    return list(tokens)


def _level(vocabulary: dict[str, int], spelling: str, used: Ints) -> Ints:
    """Every token of the vocabulary that is spelled this way, whether or not an item uses it."""
    pattern = re.compile(r"(0|[1-9]\d*)".join(map(re.escape, spelling.split("{code}"))))
    matches = ((pattern.fullmatch(token), number) for token, number in vocabulary.items())
    known = {int(match[1]): number for match, number in matches if match}
    if unknown := set(np.unique(used).tolist()) - set(known):
        raise ValueError(
            f"the tokenizer has no token {spelling.replace('{code}', str(min(unknown)))!r}: are "
            "these the model's own codes? If it spells them otherwise, give --tokens "
            "(tokens= in Python)"
        )
    if max(known) >= MAX_CODE:
        raise ValueError(f"a code of {max(known):,} is past the limit of {MAX_CODE - 1:,}")
    ids = np.full(max(known) + 1, -1)
    ids[list(known)] = list(known.values())
    return ids
