"""Judge a reader's function by comparing it with a solution on generated cases."""

import ast
import copy
import inspect
import io
import textwrap
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from numbers import Number
from typing import Any, Literal

import numpy as np

Function = Callable[..., Any]
Case = tuple[Any, ...]

SIZES = range(1, 9)
CASES_PER_SIZE = 5


@dataclass(frozen=True)
class Call:
    """What happened when a function was tried on one case."""

    value: Any = None
    error: Exception | None = None
    printed: str = ""

    @classmethod
    def of(cls, function: Function, case: Case) -> "Call":
        arguments = copy.deepcopy(case)  # the function may change them in place
        # The verdict shows an inf or a NaN; NumPy's warning about it would only add noise.
        with redirect_stdout(io.StringIO()) as output, np.errstate(all="ignore"):
            try:
                return cls(function(*arguments), printed=output.getvalue())
            except Exception as error:
                return cls(error=error, printed=output.getvalue())

    @property
    def is_blank(self) -> bool:
        if self.error is not None:
            return isinstance(self.error, NotImplementedError)
        return self.value is None or self.value is ...

    def agrees_with(self, other: "Call") -> bool:
        if self.error is not None or other.error is not None:
            return type(self.error) is type(other.error)
        return same(self.value, other.value)


@dataclass(frozen=True)
class Failure:
    arguments: dict[str, Any]
    expected: Any
    call: Call


@dataclass(frozen=True)
class Verdict:
    status: Literal["passed", "failed", "not done"]
    cases: int
    wrong: int = 0
    smallest: Failure | None = None
    mistake: str | None = None  # what the matching classic mistake has to say


@dataclass(frozen=True)
class Exercise:
    """A function for the reader to write, named as `solution` is.

    `cases(rng, size)` returns one tuple of arguments, with `size` growing from 1 to 8.
    Each of `mistakes` is a classic wrong answer, whose docstring is what the reader is told.
    Where several answers are right, `accepts(answer, *arguments)` judges in the solution's place.
    """

    solution: Function
    cases: Callable[[np.random.Generator, int], Case]
    hint: str
    mistakes: Sequence[Function]
    accepts: Callable[..., bool] | None = None

    @property
    def name(self) -> str:
        return self.solution.__name__

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.solution).parameters)

    @property
    def solution_source(self) -> str:
        """The solution as a reader would paste it: without annotations, which need imports."""
        source = textwrap.dedent(inspect.getsource(self.solution))
        (function,) = ast.parse(source).body
        assert isinstance(function, ast.FunctionDef) and function.returns is not None
        lines = source.splitlines()
        for node in ast.walk(function):
            if isinstance(node, ast.arg):
                node.annotation = None
            elif isinstance(node, ast.AnnAssign):
                annotation = f": {ast.get_source_segment(source, node.annotation)} ="
                lines[node.lineno - 1] = lines[node.lineno - 1].replace(annotation, " =", 1)
        body = lines[function.returns.end_lineno :]
        return "\n".join([f"def {self.name}({ast.unparse(function.args)}):", *body])

    def judge(self, attempt: Function) -> Verdict:
        rng = np.random.default_rng(0)
        cases = [self.cases(rng, size) for size in SIZES for _ in range(CASES_PER_SIZE)]
        calls = [Call.of(attempt, case) for case in cases]
        if all(call.is_blank for call in calls):
            return Verdict("not done", len(cases))

        failures = []
        for case, call in zip(cases, calls, strict=True):
            expected = self.solution(*copy.deepcopy(case))
            if not self._is_right(call, case, expected):
                arguments = dict(zip(self.parameters, case, strict=False))
                failures.append(Failure(arguments, expected, call))
        if not failures:
            return Verdict("passed", len(cases))
        smallest = min(failures, key=lambda failure: len(repr(failure.arguments)))
        return Verdict("failed", len(cases), len(failures), smallest, self._diagnose(cases, calls))

    def _is_right(self, call: Call, case: Case, expected: Any) -> bool:
        if call.error is not None:
            return False
        if self.accepts is None:
            return same(call.value, expected)
        # An answer of an unforeseen type may break `accepts`; it is then simply wrong.
        return bool(Call.of(self.accepts, (plain(call.value), *case)).value)

    def _diagnose(self, cases: list[Case], calls: list[Call]) -> str | None:
        """Name a mistake only if it behaves like the attempt on every case."""
        for mistake in self.mistakes:
            pairs = zip(cases, calls, strict=True)
            if all(call.agrees_with(Call.of(mistake, case)) for case, call in pairs):
                return " ".join((mistake.__doc__ or "").split())
        return None


def plain(value: Any) -> Any:
    """Arrays, tensors and their scalars as Python lists and numbers."""
    return value.tolist() if hasattr(value, "tolist") else value


def same(answer: Any, expected: Any) -> bool:
    """Equal but for rounding, and for the choice between list, tuple, array and tensor."""
    answer, expected = plain(answer), plain(expected)
    if isinstance(expected, Mapping):
        return (
            isinstance(answer, Mapping)
            and answer.keys() == expected.keys()
            and all(same(answer[key], expected[key]) for key in expected)
        )
    if isinstance(expected, list | tuple):
        return (
            isinstance(answer, list | tuple)
            and len(answer) == len(expected)
            and all(map(same, answer, expected))
        )
    if isinstance(expected, set) and isinstance(answer, list | tuple):
        return len(answer) == len(expected) and all(member in answer for member in expected)
    if isinstance(expected, float):
        return isinstance(answer, int | float) and bool(
            np.isclose(answer, expected, rtol=1e-4, atol=1e-6, equal_nan=True)
        )
    return isinstance(answer, Number | type(expected)) and bool(answer == expected)
