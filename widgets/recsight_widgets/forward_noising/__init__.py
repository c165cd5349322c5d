"""Add noise to a positive item, and watch its score fall to the level of a negative."""

import math
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import traitlets

from recsight.adar import NoiseSchedule, adaptive_step, noise_schedule
from recsight.adar.schedule import SCHEDULES
from recsight.pretrained import negatives
from recsight.pretrained.negatives import EXAMPLES, STAGES
from recsight_widgets.base import Validated, Widget, pack
from recsight_widgets.charts import chart_style, one_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

STEPS = 50
COPIES = 300
_CHOICES = {"step": range(STEPS + 1), "pair": range(EXAMPLES), "stage": STAGES}
_CHOICES |= {"schedule": SCHEDULES}
_RANGES = {"positive": (-100, 100), "level": (-100, 100), "omega": (0, 3), "k": (0, 2)}


class ForwardNoising(Widget):
    """Real (user, positive) pairs of a LightGCN model of Beauty, noised over 50 steps.

    `positive` and `level` are mu+ and mu-. Where they are None the pair's own are used: its score,
    and the `percentile` of the user's scores on unseen items.
    """

    title = "Forward noising"
    figure_size = (8.0, 3.8)

    step = Validated(10).tag(sync=True)
    pair = Validated(0).tag(sync=True)
    stage = Validated("trained").tag(sync=True)
    schedule = Validated("steep").tag(sync=True)
    positive = Validated(None).tag(sync=True)
    level = Validated(None).tag(sync=True)
    omega = Validated(1.0).tag(sync=True)
    k = Validated(1.0).tag(sync=True)

    _data = traitlets.Dict().tag(sync=True)

    def __init__(self, *, percentile: int = 99, **settings: Any) -> None:
        settings = {name: _valid(name, value) for name, value in settings.items()}
        self._examples = {stage: _examples(negatives.pairs(stage), percentile) for stage in STAGES}
        self._noise = np.random.default_rng(0).standard_normal((COPIES, 2))
        content = {
            "stages": self._examples,
            "percentile": percentile,
            "noise": self._noise,
            # As lists, which keep full precision: a rounded signal could move a crossing.
            "signals": {name: noise_schedule(name, STEPS).signal.tolist() for name in SCHEDULES},
        }
        super().__init__(**settings, _data=pack(content))
        self._css += chart_style()

    @property
    def scores(self) -> tuple[float, float]:
        """The present mu+ and mu-."""
        own = self._example
        return (
            own["positive"] if self.positive is None else self.positive,
            own["level"] if self.level is None else self.level,
        )

    @property
    def turning_step(self) -> int | None:
        """The first step whose expected score is at or under mu-, if there is one."""
        step = self._schedule.turning_step(*self.scores)
        return None if step < 0 else step

    @property
    def rule_step(self) -> int:
        """The t* of ADAR's rule."""
        return adaptive_step(self.scores[0], STEPS, self.omega, self.k)

    def headline(self) -> str:
        positive, level = self.scores
        theory = (
            "never turns" if self.turning_step is None else f"turns at step {self.turning_step}"
        )
        return (
            f"ForwardNoising({self.stage} LightGCN, Beauty pair {self.pair}, {self.schedule} "
            f"schedule, μ+ {positive:.2f}, μ− {level:.2f}: the theory {theory}; "
            f"the rule picks step {self.rule_step} of {STEPS})"
        )

    def draw(self, figure: "Figure") -> None:
        from recsight_widgets.forward_noising.picture import draw

        draw(self, self._example, self._schedule, self._noise, figure)

    @property
    def _example(self) -> dict[str, Any]:
        return self._examples[self.stage][self.pair]

    @property
    def _schedule(self) -> NoiseSchedule:
        return noise_schedule(self.schedule, STEPS)

    @traitlets.validate(*_CHOICES, *_RANGES)
    def _validate(self, proposal: Any) -> Any:
        return _valid(proposal["trait"].name, proposal["value"])


def _valid(name: str, value: Any) -> Any:
    if name in _CHOICES:
        return one_of(name, value, _CHOICES[name])
    if name not in _RANGES or (value is None and name in ("positive", "level")):
        return value
    low, high = _RANGES[name]
    if not isinstance(value, Real) or not low <= float(value) <= high:
        raise ValueError(f"{name} must be a number from {low} to {high}, not {value!r}")
    return float(value)


def _examples(pairs: negatives.Pairs, percentile: int) -> list[dict[str, Any]]:
    """Each pair in its own plane, where a point is (along the user, aside from the user)."""
    examples = []
    for row, level in enumerate(pairs.level(percentile)[:EXAMPLES]):
        length, score = float(np.linalg.norm(pairs.users[row])), float(pairs.scores[row])
        aside = math.sqrt(np.square(pairs.positives[row]).sum() - (score / length) ** 2)
        scores = {"positive": round(score, 2), "level": round(float(level), 2)}
        examples.append({**scores, "length": length, "aside": aside, "unseen": pairs.unseen[row]})
    return examples
