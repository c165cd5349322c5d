"""The lessons' exercises: checkers, hints and solutions. Each lesson has a module, `lesson_NN`."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable
from typing import Any

from recsight.exercises.checking import Exercise
from recsight.exercises.display import Feedback, Solution

__all__ = ["Exercise", "ExerciseSheet", "for_lesson", "lesson_numbers"]


class ExerciseSheet:
    """One lesson's exercises, by the name of the function that the reader writes."""

    def __init__(self, exercises: Iterable[Exercise]) -> None:
        self.by_name = {exercise.name: exercise for exercise in exercises}

    def check(self, attempt: Callable[..., Any]) -> Feedback:
        """Try the reader's function on generated cases. A wrong answer never raises."""
        if not callable(attempt):
            raise TypeError("check() takes the function itself: check(name), not check(name(...))")
        exercise = self._named(getattr(attempt, "__name__", repr(attempt)))
        return Feedback(exercise, exercise.judge(attempt))

    def solution(self, name: str) -> Solution:
        """One way to write the function, folded until it is clicked."""
        return Solution(self._named(name))

    def _named(self, name: str) -> Exercise:
        if name not in self.by_name:
            known = ", ".join(self.by_name)
            raise ValueError(f"this lesson has no exercise called {name}; it has {known}")
        return self.by_name[name]


def lesson_numbers() -> list[int]:
    """The lessons that have exercises."""
    names = (module.name for module in pkgutil.iter_modules(__path__))
    return sorted(int(name.removeprefix("lesson_")) for name in names if name.startswith("lesson_"))


def for_lesson(number: int) -> ExerciseSheet:
    if number not in lesson_numbers():
        raise ValueError(f"lesson {number!r} has no exercises; these do: {lesson_numbers()}")
    return ExerciseSheet(importlib.import_module(f"{__name__}.lesson_{number:02}").EXERCISES)
