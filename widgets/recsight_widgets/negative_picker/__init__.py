"""Choose a sampler, and see where in one user's catalogue its negatives land."""

from typing import TYPE_CHECKING, Any

import numpy as np
import traitlets
from scipy.special import expit

from recsight.arrays import Bools, Floats, Ints
from recsight.pretrained import negatives
from recsight.pretrained.negatives import CANDIDATES, EXAMPLES, SAMPLERS, STAGES
from recsight_widgets.base import Validated, Widget, pack
from recsight_widgets.charts import chart_style, one_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BINS = 72
NAMES = {"uniform": "Uniform", "dns": "DNS", "mixgcf": "MixGCF", "ahns": "AHNS"}
_CHOICES = {"sampler": SAMPLERS, "candidates": CANDIDATES, "user": range(EXAMPLES), "stage": STAGES}


class NegativePicker(Widget):
    """What the trainer's samplers picked for real Beauty users of a LightGCN model."""

    title = "Negative picker"
    figure_size = (8.0, 4.4)

    sampler = Validated("uniform").tag(sync=True)
    candidates = Validated(32).tag(sync=True)
    user = Validated(0).tag(sync=True)
    stage = Validated("trained").tag(sync=True)

    _data = traitlets.Dict().tag(sync=True)

    def __init__(
        self, sampler: str = "uniform", candidates: int = 32, user: int = 0, stage: str = "trained"
    ) -> None:
        given = {"sampler": sampler, "candidates": candidates, "user": user, "stage": stage}
        settings = {name: one_of(name, value, _CHOICES[name]) for name, value in given.items()}
        self._picks = {name: negatives.picks(name) for name in STAGES}
        stages = {name: _stage(name, picks) for name, picks in self._picks.items()}
        content = {"stages": stages, "samplers": list(NAMES.items()), "candidates": CANDIDATES}
        super().__init__(**settings, _data=pack(content))
        self._css += chart_style()

    @property
    def scores(self) -> Floats:
        """The score of each present pick, in rising order."""
        return self._picks[self.stage].picked[self._place]

    @property
    def held_out(self) -> Bools:
        """Whether each present pick is an item that the user really chose."""
        return self._picks[self.stage].held_out[self._place]

    @property
    def gradient_weight(self) -> float:
        """The mean of sigmoid(negative score - positive score) over the present picks."""
        return float(expit(self.scores - self._picks[self.stage].positive_scores[self.user]).mean())

    def headline(self) -> str:
        pool = "" if self.sampler == "uniform" else f" of {self.candidates}"
        return (
            f"NegativePicker({self.stage} LightGCN, Beauty user {self.user}, "
            f"{NAMES[self.sampler]}{pool}: gradient weight {self.gradient_weight:.3f}; "
            f"{self.held_out.sum()} of {len(self.scores):,} picks are held-out positives)"
        )

    def draw(self, figure: "Figure") -> None:
        from recsight_widgets.negative_picker.picture import draw

        draw(self, self._picks[self.stage], figure)

    @property
    def _place(self) -> tuple[int, int, int]:
        return self.user, SAMPLERS.index(self.sampler), CANDIDATES.index(self.candidates)

    @traitlets.validate(*_CHOICES)
    def _validate(self, proposal: Any) -> Any:
        name = proposal["trait"].name
        return one_of(name, proposal["value"], _CHOICES[name])


def bin_edges(picks: negatives.Picks, user: int) -> Floats:
    """Bins that cover a user's catalogue, and MixGCF's blends, which can outscore all of it."""
    scores = np.append(picks.scores[user], picks.picked[user])
    room = 0.02 * float(np.ptp(scores))
    return np.linspace(scores.min() - room, scores.max() + room, BINS + 1)


def _stage(stage: str, picks: negatives.Picks) -> dict[str, Any]:
    table = negatives.hardness().set_index(["stage", "sampler", "candidates"]).sort_index()
    rows = table.loc[[(stage, sampler, count) for sampler in SAMPLERS for count in CANDIDATES]]
    return {
        "users": [_user(picks, user) for user in range(EXAMPLES)],
        "pairs": int(rows["pairs"].max()),
        "weights": rows["gradient_weight"].to_numpy(),
        "falseRates": rows["false_negative_rate"].to_numpy(),
    }


def _user(picks: negatives.Picks, user: int) -> dict[str, Any]:
    """Arrays about picks are flat: by sampler, then by candidates, then by bin."""
    scores, kinds, positive = picks.scores[user], picks.kinds[user], picks.positive_scores[user]
    edges = bin_edges(picks, user)
    picked = picks.picked[user].reshape(len(SAMPLERS) * len(CANDIDATES), -1)
    held_out = picks.held_out[user].reshape(picked.shape)

    def binned(values: Floats) -> Ints:
        return np.histogram(values, edges)[0]

    return {
        "edges": edges,
        "positive": positive,
        "items": binned(scores),
        "training": scores[kinds == negatives.TRAINING],
        "heldOut": scores[kinds == negatives.HELD_OUT],
        "curve": expit((edges[1:] + edges[:-1]) / 2 - positive),
        "picks": np.array([binned(row) for row in picked]),
        "falsePicks": np.array([binned(row[f]) for row, f in zip(picked, held_out, strict=True)]),
        "weights": expit(picked - positive).mean(axis=1),
    }
