"""The schedules that the studies compare, by name."""

from recsight.search import PAPER_SCHEDULES
from recsight.timing import Widths

SCHEDULES = {
    **PAPER_SCHEDULES,
    # The paper's position control, under names of ours: Front-151 with its wide step moved.
    "Second-151": (30, 100, 20, 10),
    "Third-151": (30, 20, 100, 10),
}
TUNED = "Tuned-151"
EXACT = "Exact"
CONTROL = "Control-301"
OPEN_FIRST = "All-20-20"

EVERY_TOKEN = 256
TIMED: dict[str, Widths] = {
    "Beam-50": (50, 50, 50, 10),
    "Front-151": SCHEDULES["Front-151"],
    CONTROL: (100, 100, 100, 10),
    EXACT: None,
}
WIDE: dict[str, Widths] = {
    OPEN_FIRST: (EVERY_TOKEN, 20, 20, 10),
    **{f"Beam-{b}": (b,) * 4 for b in (200, 400, 800)},
}
