"""A schedule is one beam width per step."""

from collections.abc import Iterable

from recsight.search.checks import at_least_one

Schedule = tuple[int, ...]

PAPER_SCHEDULES: dict[str, Schedule] = {
    "Beam-50": (50, 50, 50, 50),
    "Beam-100": (100, 100, 100, 100),
    "Front-151": (100, 30, 20, 10),
    "Front-211": (140, 40, 30, 10),
}


def prefix_budget(widths: Iterable[int]) -> int:
    """The most prefixes that a beam expands: the root, then what each step but the last keeps."""
    return 1 + sum(at_least_one(width, "a width") for width in tuple(widths)[:-1])


def checked_schedule(widths: Iterable[int], depth: int) -> Schedule:
    if not isinstance(widths, Iterable):
        raise ValueError(f"widths must hold one width per step, such as {(widths,) * depth}")
    schedule = tuple(at_least_one(width, "a width") for width in widths)
    if len(schedule) != depth:
        raise ValueError(
            f"codes of {depth} tokens need {depth} widths, one per step, "
            f"but {schedule} has {len(schedule)}"
        )
    return schedule
