"""Scrub a reverse diffusion chain from noise to a finished vector."""

from typing import TYPE_CHECKING, Any

import numpy as np
import traitlets

from recsight.pretrained import negatives
from recsight_widgets.base import Validated, Widget, pack
from recsight_widgets.charts import chart_style, one_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class ReverseChain(Widget):
    """Chains of a GRU4Rec model trained with ADAR on Beauty, each for one real training pair.

    `step` starts at the chain's noisy end. `epoch` chooses the histogram of t*, and starts at the
    last; the chains themselves are from the epoch that validation chose.
    """

    title = "Reverse chain"
    figure_size = (8.0, 4.4)

    pair = Validated().tag(sync=True)
    step = Validated().tag(sync=True)
    epoch = Validated().tag(sync=True)

    _data = traitlets.Dict().tag(sync=True)

    def __init__(self, pair: int = 0, step: int | None = None, epoch: int | None = None) -> None:
        self.chains = negatives.chains()
        epochs, places = self.chains.step_counts.shape
        self._choices = {
            "pair": range(len(self.chains.states)),
            "step": range(places),
            "epoch": range(1, epochs + 1),
        }
        given = {
            "pair": pair,
            "step": places - 1 if step is None else step,
            "epoch": epochs if epoch is None else epoch,
        }
        content = {
            "pairs": [self._describe(pair) for pair in self._choices["pair"]],
            "shares": list(self.chains.step_counts / self.chains.step_counts.sum(1, keepdims=True)),
            "kinds": negatives.KINDS,
        }
        settings = {name: one_of(name, value, self._choices[name]) for name, value in given.items()}
        super().__init__(**settings, _data=pack(content))
        self._css += chart_style()

    def stops(self, pair: int) -> dict[str, list[int]]:
        """The steps that each rule picks for a pair."""
        chains = self.chains
        return {
            "adaptive": [int(chains.adaptive_steps[pair])],
            "random": [int(chains.random_steps[pair])],
            "fixed": chains.fixed_steps.tolist(),
            "mixed": chains.mixed_steps.tolist(),
        }

    def headline(self) -> str:
        scores = self.chains.scores[self.pair]
        return (
            f"ReverseChain(GRU4Rec with ADAR, Beauty pair {self.pair}: the score is "
            f"{scores[self.step]:.1f} at step {self.step} and ends at {scores[0]:.1f}; "
            f"the positive scores {self.chains.positive_scores[self.pair]:.1f}; the adaptive rule "
            f"stops at step {self.chains.adaptive_steps[self.pair]} of {len(scores) - 1})"
        )

    def draw(self, figure: "Figure") -> None:
        from recsight_widgets.reverse_chain.picture import draw

        draw(self, figure)

    def _describe(self, pair: int) -> dict[str, Any]:
        chains = self.chains
        per_step = ("states", "band", "nearest_similarity", "nearest_scores", "nearest_kinds")
        return {
            **{name: getattr(chains, name)[pair] for name in per_step},
            "scores": chains.scores[pair],
            "lengths": np.linalg.norm(chains.states[pair], axis=1),
            "positive": chains.positives[pair],
            "positive_score": chains.positive_scores[pair],
            "positive_length": np.linalg.norm(chains.positives[pair]),
            "stops": self.stops(pair),
        }

    @traitlets.validate("pair", "step", "epoch")
    def _validate(self, proposal: Any) -> Any:
        name = proposal["trait"].name
        return one_of(name, proposal["value"], self._choices[name])
