"""Verdicts and solutions as Markdown, which follows JupyterLab's theme and needs no trust."""

import pprint
import re
import traceback
from dataclasses import dataclass
from typing import Any

from recsight.exercises.checking import Exercise, Failure, Verdict

LONGEST_VALUE = 800  # characters


@dataclass(frozen=True, repr=False)
class Feedback:
    exercise: Exercise
    verdict: Verdict

    def __repr__(self) -> str:
        return f"{self.exercise.name}: {self.verdict.status}"

    def _repr_markdown_(self) -> str:
        verdict, name = self.verdict, f"`{self.exercise.name}`"
        if verdict.status == "passed":
            return f"> **✓ Correct.** {name} passes all {verdict.cases} cases."
        if verdict.smallest is None:
            parts = [
                f"> **Your turn.** {name} returns nothing yet. Replace the `...` with code that "
                "returns the answer, and run the cell again."
            ]
        else:
            count = f"{name} fails {verdict.wrong} of {verdict.cases} cases."
            parts = [
                f"> **✗ Not yet.** {count} {verdict.mistake or ''}",
                "The smallest case that fails:",
                _fenced(self._describe(verdict.smallest), "text"),
            ]
        return "\n\n".join([*parts, _folded("Hint", self.exercise.hint)])

    def _describe(self, failure: Failure) -> str:
        lines = [_labelled(f"{name} = ", value) for name, value in failure.arguments.items()]
        expected = "one right answer: " if self.exercise.accepts else "expected: "
        lines += ["", _labelled(expected, failure.expected)]
        call = failure.call
        if call.error is None:
            lines.append(_labelled("returned: ", call.value))
        else:
            lines.append(f"raised:   {type(call.error).__name__}: {call.error}")
            # The first frame is the checker's call; the second is the reader's function.
            frames = traceback.extract_tb(call.error.__traceback__)[1:2]
            lines += [f"at:       {frame.line}" for frame in frames if frame.line]
        if call.printed:
            lines += ["", "printed:", _shortened(call.printed.rstrip())]
        return "\n".join(lines)


@dataclass(frozen=True, repr=False)
class Solution:
    exercise: Exercise

    def __repr__(self) -> str:
        return f"{self.exercise.name}: a folded solution"

    def _repr_markdown_(self) -> str:
        return _folded("Show a solution", _fenced(self.exercise.solution_source, "python"))


def _labelled(label: str, value: Any) -> str:
    text = _shortened(pprint.pformat(value, width=76, compact=True, sort_dicts=False))
    return label + text.replace("\n", "\n" + " " * len(label))


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + " ..."


def _fenced(text: str, language: str) -> str:
    # A fence longer than any run of backticks inside keeps the reader's text as text.
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def _folded(summary: str, markdown: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{markdown}\n\n</details>"
