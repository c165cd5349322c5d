"""Exercises of lesson 03: the loss, training examples, the causal mask and teacher forcing."""

import numpy as np

from recsight.exercises.checking import Exercise

Example = tuple[list[int], int]


def item_loss(probabilities: list[float]) -> float:
    return -np.log(probabilities).sum()


def _forgets_the_minus(probabilities: list[float]) -> float:
    """That is the item's score, which is negative. The loss is minus the score."""
    return -item_loss(probabilities)


def _averages(probabilities: list[float]) -> float:
    """You took the mean over the tokens. The loss of a whole item is their sum."""
    return item_loss(probabilities) / len(probabilities)


def _adds_probabilities(probabilities: list[float]) -> float:
    """You added the probabilities. They multiply: it is their logarithms that add."""
    return -np.log(sum(probabilities))


def training_examples(items: list[int]) -> list[Example]:
    return [(items[:position], items[position]) for position in range(1, len(items))]


def _shows_the_answer(items: list[int]) -> list[Example]:
    """Your histories end with their own target, so the model would learn to copy it."""
    return [([*history, target], target) for history, target in training_examples(items)]


def _starts_from_nothing(items: list[int]) -> list[Example]:
    """The first item has no history before it, so it is never a target."""
    return [([], items[0]), *training_examples(items)]


def _keeps_only_the_last(items: list[int]) -> list[Example]:
    """That is only the last example. Every earlier item but the first was once "next" too."""
    return training_examples(items)[-1:]


def causal_mask(length: int) -> list[list[bool]]:
    return [[column <= row for column in range(length)] for row in range(length)]


def _looks_ahead(length: int) -> list[list[bool]]:
    """Rows and columns are swapped: each position sees the future, and not the past."""
    return [[column >= row for column in range(length)] for row in range(length)]


def _hides_itself(length: int) -> list[list[bool]]:
    """A position may see its own item, as it predicts the *next* one. Your first row sees
    nothing, and a softmax over nothing is NaN."""
    return [[column < row for column in range(length)] for row in range(length)]


def _marks_the_hidden(length: int) -> list[list[bool]]:
    """You marked what is hidden. Here, `True` means "may look"."""
    return [[column > row for column in range(length)] for row in range(length)]


def decoder_inputs(code: list[int]) -> list[int | str]:
    return ["start", *code[:-1]]


def _does_not_shift(code: list[int]) -> list[int]:
    """Each position is handed the very token that it should predict. Shift them right by one."""
    return code


def _keeps_the_last_token(code: list[int]) -> list[int | str]:
    """One too many. Nothing is predicted after the last token, so it is never an input."""
    return ["start", *code]


def _drops_the_first_token(code: list[int]) -> list[int | str]:
    """You replaced the first token, so later positions still see their own answers."""
    return ["start", *code[1:]]


def _probabilities(rng: np.random.Generator, size: int) -> tuple[list[float]]:
    return ((rng.integers(1, 10, size=1 + size // 2) / 10).tolist(),)


def _distinct_numbers(rng: np.random.Generator, size: int) -> tuple[list[int]]:
    return (rng.permutation(20)[: size + 1].tolist(),)


EXERCISES = [
    Exercise(
        item_loss,
        _probabilities,
        hint="`np.log` takes a whole list at once.",
        mistakes=[_forgets_the_minus, _averages, _adds_probabilities],
    ),
    Exercise(
        training_examples,
        _distinct_numbers,
        hint="If `items[position]` is the target, which slice is its history?",
        mistakes=[_shows_the_answer, _starts_from_nothing, _keeps_only_the_last],
    ),
    Exercise(
        causal_mask,
        lambda rng, size: (size,),
        hint="Compare each column's number with its row's. `torch.tril` is another way.",
        mistakes=[_looks_ahead, _hides_itself, _marks_the_hidden],
    ),
    Exercise(
        decoder_inputs,
        _distinct_numbers,
        hint="In the diagram, read the row under the decoder, then the row above it.",
        mistakes=[_does_not_shift, _keeps_the_last_token, _drops_the_first_token],
    ),
]
