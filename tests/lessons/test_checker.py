import numpy as np
import pytest
import torch

from recsight.exercises import Exercise, ExerciseSheet, for_lesson
from recsight.exercises.checking import same


def largest(
    numbers: list[int],
    count: int = 2,
) -> list[int]:
    # Largest first.
    ordered: list[int] = sorted(numbers, reverse=True)
    return ordered[:count]


def smallest_first(numbers, count):
    """You sorted
    upwards."""
    return sorted(numbers)[:count]


def cases(rng, size):
    return rng.permutation(9)[:size].tolist(), 2


EXERCISE = Exercise(largest, cases, "Sort them.", [smallest_first])


def shown(attempt):
    attempt.__name__ = "largest"
    return ExerciseSheet([EXERCISE]).check(attempt)._repr_markdown_()


def test_another_right_answer_passes_even_if_it_changes_its_arguments():
    def attempt(values, k):
        values.sort()
        return torch.tensor([values.pop() for _ in range(min(k, len(values)))])

    assert "Correct" in shown(attempt)


def test_a_mistake_is_named_however_it_is_written_and_the_smallest_failure_is_shown():
    def attempt(numbers, count):
        return np.sort(numbers)[:count]

    assert len(EXERCISE.judge(attempt).smallest.arguments["numbers"]) == 2
    assert "You sorted upwards." in shown(attempt)
    assert "<summary>Hint</summary>" in shown(attempt)


def test_an_unforeseen_mistake_gets_no_diagnosis():
    verdict = EXERCISE.judge(lambda numbers, count: numbers[:count])
    assert (verdict.status, verdict.mistake) == ("failed", None)


def test_an_error_is_shown_with_its_line_and_one_case_of_printing(capsys):
    def attempt(numbers, count):
        print("working")
        return numbers[99]

    text = shown(attempt)
    assert "IndexError" in text and "return numbers[99]" in text
    assert text.count("working") == 1
    assert capsys.readouterr().out == ""


def test_not_implemented_counts_as_not_done():
    def attempt(numbers, count):
        raise NotImplementedError

    assert "Your turn" in shown(attempt)


def test_what_the_reader_returns_stays_inside_the_code_block():
    def attempt(numbers, count):
        raise ValueError("\n```\n<b>bold</b>")

    assert shown(attempt).count("````") == 2


def test_accepts_allows_several_answers_and_survives_odd_ones():
    def any_order(answer, numbers, count):
        return sorted(answer) == sorted(largest(numbers, count))

    exercise = Exercise(largest, cases, "Sort them.", [smallest_first], accepts=any_order)
    assert exercise.judge(lambda numbers, count: sorted(numbers)[-count:]).status == "passed"
    assert exercise.judge(lambda numbers, count: 3).status == "failed"


def test_the_shown_solution_keeps_comments_and_drops_annotations():
    assert EXERCISE.solution_source.startswith("def largest(numbers, count=2):\n    # Largest")
    assert "    ordered = sorted(" in EXERCISE.solution_source


@pytest.mark.parametrize(
    ("answer", "expected", "equal"),
    [
        (np.float32(0.1), 0.1, True),
        (1, 1.0, True),
        (2.0, 2, True),
        (0.101, 0.1, False),
        ([0.1], 0.1, False),
        (0.1, [0.1, 0.1], False),
        (np.ones((2, 1)), np.ones(2), False),
        ({(1, 2): np.float64(3)}, {(1, 2): 3.0}, True),
        ({1: 1, 2: 2}, {1: 1}, False),
        (["b", "a"], {"a", "b"}, True),
        (["a", "a"], {"a", "b"}, False),
        (0, None, False),
        (None, 0, False),
        (float("nan"), 0.0, False),
        (-np.inf, -np.inf, True),
    ],
)
def test_same(answer, expected, equal):
    assert same(answer, expected) is equal


def test_misuse_is_explained():
    sheet = ExerciseSheet([EXERCISE])
    with pytest.raises(ValueError, match="it has largest"):
        sheet.check(smallest_first)
    with pytest.raises(TypeError, match="the function itself"):
        sheet.check([3, 2])
    with pytest.raises(ValueError, match="lesson 99 has no exercises"):
        for_lesson(99)
