"""A diagnosis as one offline page, with the live tuner in it."""

from pathlib import Path

import jinja2

from recsight.diagnosis import Diagnosis, words
from recsight.search import Recording
from recsight.search.schedules import Schedule
from recsight.storage import replacing
from recsight_widgets import assets
from recsight_widgets.schedule_tuner import PIN_NAMES, ScheduleTuner
from recsight_widgets.schedule_tuner.models import MOST_NODES


def tuner(found: Diagnosis) -> ScheduleTuner:
    """The held-out users at the current widths, with the diagnosis's schedules pinned."""
    return ScheduleTuner(
        _fitting(found.recording[found.held_out_users]),
        found.current.widths,
        found.k,
        tune_on=_fitting(found.recording[found.tuning_users]),
        max_budget=2 * max(found.recommended.budget, found.current.budget),
        pins=_pinned(found).values(),
    )


def save_report(found: Diagnosis, path: str | Path, name: str = "your model") -> None:
    """Write a page that opens with no kernel and no network. It holds no user and no history."""
    source = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    page = jinja2.Template(source, autoescape=True, trim_blocks=True).render(
        name=name,
        verdict=words.verdict(found),
        protocol=words.protocol(found),
        sections=words.sections(found),
        pins=dict(zip(PIN_NAMES, _pinned(found), strict=False)),
        tuner=tuner(found).to_html(),
        style=assets.stylesheet(Path(__file__).with_suffix(".css")),
    )
    with replacing(path) as scratch:
        scratch.write_text(page, encoding="utf-8")


def _pinned(found: Diagnosis) -> dict[str, Schedule]:
    pins = {name: trial.widths for name, trial in found.held_out.items()}
    if len(set(pins["current"])) == 1:  # the tuner has a whole line of uniform beams
        del pins["current"]
    return pins


def _fitting(recording: Recording) -> Recording:
    """The users come shuffled, so every n-th of them is a fair sample."""
    nodes = sum(map(len, recording.parents))
    return recording if nodes <= MOST_NODES else recording[:: 2 * nodes // MOST_NODES]
