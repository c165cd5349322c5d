"""Drag a schedule's widths, and see what every user in a recording loses."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import traitlets

from recsight import pretrained
from recsight.search import PAPER_SCHEDULES, Outcome, Recording
from recsight.search.schedules import Schedule, checked_schedule
from recsight_widgets.base import Validated, Widget
from recsight_widgets.schedule_tuner.models import Model, Setting, own_model, shipped_model

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PIN_NAMES = "ABCD"
WIDEST = 1_000_000


class ScheduleTuner(Widget):
    """Search Recall and first-prune depth of any schedule, beside the best one for its budget.

    With no `recording` it shows the shipped models' test users, starting at `setting`, and its
    best schedules were tuned on validation users. With one, they are tuned on `tune_on`, or
    failing that on the recording itself, for every budget up to `max_budget`.
    """

    title = "Schedule tuner"
    figure_size = (9.0, 4.0)

    widths = Validated().tag(sync=True)
    k = Validated().tag(sync=True)
    setting = traitlets.Any(help="(dataset, tokenizer), or None for your own.").tag(sync=True)
    pins = Validated(help="Schedules kept for comparison.").tag(sync=True)
    locked = traitlets.Bool(False, help="Whether dragging holds the budget.").tag(sync=True)

    # Every model is sent at the start, so that switching needs no kernel.
    _data = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        recording: Recording | None = None,
        widths: Iterable[int] | None = None,
        k: int | None = None,
        *,
        tune_on: Recording | None = None,
        max_budget: int | None = None,
        setting: Setting | None = None,
        pins: Iterable[Iterable[int]] = (),
        locked: bool = False,
    ) -> None:
        self._models: dict[Setting | None, Model]
        if recording is not None:
            self._models = {None: own_model(recording, tune_on, k, max_budget)}
        elif tune_on is None and max_budget is None:
            shipped = (*pretrained.SETTINGS, pretrained.EARLY)
            self._models = {each: shipped_model(*each) for each in shipped}
        else:
            raise ValueError("tune_on and max_budget go with a recording of your own")
        first, model = next(iter(self._models.items()))
        self._depth, self._ks = model.recording.depth, list(model.curves)
        self._presets = _presets(model)

        super().__init__(
            widths=self._valid("widths", _opening(self._presets) if widths is None else widths),
            k=self._valid("k", self._ks[-1] if k is None else k),
            setting=self._valid("setting", first if setting is None else setting),
            pins=self._valid("pins", pins),
            locked=locked,
            _data={
                "models": [{**m.packed(), "setting": key} for key, m in self._models.items()],
                "presets": self._presets,
                "pinNames": list(PIN_NAMES),
            },
        )

    @property
    def recording(self) -> Recording:
        """The users who are being shown."""
        return self._models[self.setting].recording

    @property
    def outcome(self) -> Outcome:
        """What the present widths do to them."""
        return self.recording.replay(self.widths, self.k)

    def headline(self) -> str:
        model, outcome = self._models[self.setting], self.outcome
        return (
            f"ScheduleTuner({model.name}, {model.users}, widths {self.widths}, "
            f"budget {outcome.budget}: Search Recall@{self.k} {outcome.search_recall:.4f}, "
            f"lost at each step {outcome.lost_at_step.tolist()})"
        )

    def draw(self, figure: "Figure") -> None:
        from recsight_widgets.schedule_tuner.picture import draw_tuner

        pins = dict(zip(PIN_NAMES, self.pins, strict=False))
        draw_tuner(figure, self._models[self.setting], self.outcome, self._presets | pins)

    @traitlets.validate("widths", "k", "setting", "pins")
    def _validate(self, proposal: Any) -> Any:
        return self._valid(proposal["trait"].name, proposal["value"])

    def _valid(self, name: str, value: Any) -> Any:
        if name == "widths":
            widths = checked_schedule(value, self._depth)
            if max(widths) > WIDEST:
                raise ValueError(f"the tuner takes widths up to {WIDEST:,}, not {max(widths):,}")
            return widths
        if name == "pins":
            pins = tuple(self._valid("widths", widths) for widths in value)
            if len(pins) > len(PIN_NAMES):
                raise ValueError(f"the tuner holds {len(PIN_NAMES)} pins, not {len(pins)}")
            return pins
        choices = self._ks if name == "k" else list(self._models)
        value = tuple(value) if isinstance(value, list) else value
        if value not in choices:
            raise ValueError(f"{name} must be one of {choices}, not {value!r}")
        return choices[choices.index(value)]


def _presets(model: Model) -> dict[str, Schedule]:
    """The paper's schedules where they apply; otherwise round uniform beams that fit the chart."""
    depth, k = model.recording.depth, max(model.curves)
    widest = int(model.curves[k]["uniform"][-1, 0]) if depth > 1 else k
    if depth == 4 and k <= 10 and widest >= 100:
        return dict(PAPER_SCHEDULES)
    fitting = [k * times for times in (1, 2, 5, 10) if times == 1 or k * times <= widest]
    return {f"Beam-{width}": (width,) * depth for width in fitting}


def _opening(presets: dict[str, Schedule]) -> Schedule:
    return presets.get("Beam-50", next(iter(presets.values())))
