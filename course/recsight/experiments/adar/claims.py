"""ADAR's claims, each with the rule that turns our figures into a verdict.

A rule is checked once per case. One variant "beats" another if its test Recall@10 is higher with
every seed that we ran, and the 95% interval of the paired difference over users lies above zero.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product

import pandas as pd

from recsight.experiments.adar import design
from recsight.experiments.adar.comparisons import (
    Comparison,
    compare,
    compare_patient,
    lambda_curve,
    share_of_gain,
)
from recsight.experiments.adar.design import CONTROLLED, NAMES, STUDIED_BY_THE_PAPER
from recsight.experiments.verdicts import Claims, Finding, NotMeasured

CLAIMS = Claims()
NO_CONTROL = "Implied. We know of no such control in the paper"


@CLAIMS.add(
    "ADAR improves every backbone on Beauty",
    published="All seven, by 2% to 56% of Recall@10",
    rule="For each backbone, ADAR beats the base",
)
def improves_beauty(results: pd.DataFrame, trials: pd.DataFrame) -> Finding:
    return _against(results, design.BACKBONES, ["none"])


@CLAIMS.add(
    "It does so on Toys, Sports and Yelp too",
    published="All 21 cases, by 1% to 69%",
    rule="For each data set and backbone, ADAR beats the base, with Beauty's lambda",
)
def improves_the_others(results: pd.DataFrame, trials: pd.DataFrame) -> Finding:
    cases = {
        (dataset, backbone): compare(results, backbone, "adaptive", dataset=dataset)
        for dataset, backbone in product(design.DATASETS[1:], design.BACKBONES)
    }
    wins = [f"{NAMES[b]} on {d.capitalize()}" for (d, b), case in cases.items() if case.wins]
    gains = [case.relative_gain for case in cases.values()]
    return Finding(
        f"{min(gains):+.0%} to {max(gains):+.0%}. Wins: {', '.join(wins) or 'none'}",
        [case.wins for case in cases.values()],
    )


@CLAIMS.add(
    "The weak backbones gain a great deal",
    published="On Beauty, NGCF +28% and GRU4Rec +56%",
    rule="For each of the two, the relative gain is at least half the published one",
)
def weak_backbones(results: pd.DataFrame, trials: pd.DataFrame) -> Finding:
    floors = {"ngcf": 0.28 / 2, "gru4rec": 0.56 / 2}
    gains = {name: compare(results, name, "adaptive").relative_gain for name in floors}
    return Finding(
        "; ".join(f"{NAMES[name]} {gain:+.0%}" for name, gain in gains.items()),
        [gains[name] >= floor for name, floor in floors.items()],
    )


@CLAIMS.add(
    "The adaptive step is the best rule",
    published="It leads the other three by 0.22 to 0.97 points",
    rule="For NGCF and GRU4Rec, it beats each of the random, fixed and mixed rules",
)
def adaptive_is_best(results: pd.DataFrame, trials: pd.DataFrame) -> Finding:
    return _against(results, STUDIED_BY_THE_PAPER, design.OTHER_RULES)


@CLAIMS.add(
    "A random step gets most of the gain",
    published="82% for NGCF and 78% for GRU4Rec",
    rule="For each of the two, ADAR beats the base and a random step gets over half of that gain",
)
def random_step(results: pd.DataFrame, trials: pd.DataFrame) -> Finding:
    shares = {name: share_of_gain(results, name, "random") for name in STUDIED_BY_THE_PAPER}
    return Finding(
        "; ".join(
            f"{NAMES[name]} {'has no clear gain to share' if pd.isna(share) else f'{share:.0%}'}"
            for name, share in shares.items()
        ),
        [share > 0.5 for share in shares.values()],
    )


@CLAIMS.add(
    "NGCF wants a large lambda and GRU4Rec a small one",
    published="Best at 0.8 and at 0.3",
    rule="For each of the two, the best of 0..1 on validation users is within 0.2 of the published",
)
def best_lambda(results: pd.DataFrame, trials: pd.DataFrame) -> Finding:
    published, best = {"ngcf": 0.8, "gru4rec": 0.3}, {}
    for name in published:
        curve = lambda_curve(results, trials, name)
        if len(curve) <= len(design.SWEPT_LAMBDAS):
            raise NotMeasured(f"the whole lambda sweep of {name}")
        best[name] = curve.index[int(curve.argmax())]
    return Finding(
        "; ".join(f"{NAMES[name]} {value:g}" for name, value in best.items()),
        [round(abs(best[name] - published[name]), 6) <= 0.2 for name in published],
    )


@CLAIMS.add(
    "The diffusion model does more than plain noise",
    published=NO_CONTROL,
    rule="For NGCF, GRU4Rec and MixGCF, ADAR beats Gaussian noise with a lambda of its own",
)
def beats_noise(results: pd.DataFrame, trials: pd.DataFrame) -> Finding:
    return _against(results, CONTROLLED, ["noise"])


@CLAIMS.add(
    "It does more than a well-tuned L2 penalty",
    published=NO_CONTROL,
    rule="For those three, ADAR beats a base whose L2 got as many trials as ADAR's lambda",
)
def beats_regularisation(results: pd.DataFrame, trials: pd.DataFrame) -> Finding:
    return _against(results, CONTROLLED, ["regularised"])


@CLAIMS.add(
    "It does more than a noised positive or an interpolation",
    published=NO_CONTROL,
    rule="For those three, ADAR beats each of the two, with lambdas of their own",
)
def beats_cheap_negatives(results: pd.DataFrame, trials: pd.DataFrame) -> Finding:
    return _against(results, CONTROLLED, ["noised-positive", "interpolation"])


@CLAIMS.add(
    "With a schedule that ends in pure noise, it does more than plain noise",
    published="We don't know the paper's schedule",
    rule="For those three, ADAR with the steep schedule beats Gaussian noise",
)
def steep_beats_noise(results: pd.DataFrame, trials: pd.DataFrame) -> Finding:
    return _against(results, CONTROLLED, ["noise"], variant="adaptive-steep")


@CLAIMS.add(
    "Its gain is more than the base stopping too soon",
    published="Implied. We don't know the paper's stopping rule",
    rule="For GRU4Rec on Beauty, ADAR beats the base when both get four times the patience",
)
def survives_patience(results: pd.DataFrame, trials: pd.DataFrame) -> Finding:
    return _wins({"GRU4Rec": compare_patient(results)})


def _against(
    results: pd.DataFrame,
    backbones: Iterable[str],
    rivals: Sequence[str],
    variant: str = "adaptive",
) -> Finding:
    cases = {
        NAMES[backbone] + (f" over {rival}" if len(rivals) > 1 else ""): compare(
            results, backbone, variant, rival
        )
        for backbone, rival in product(backbones, rivals)
    }
    return _wins(cases)


def _wins(cases: Mapping[str, Comparison]) -> Finding:
    gains = "; ".join(f"{name} {case.gain.points}" for name, case in cases.items())
    seeds = sorted({len(case.runs) for case in cases.values()})
    return Finding(
        f"Points of Recall@10: {gains}. Seeds: {' or '.join(map(str, seeds))}",
        [case.wins for case in cases.values()],
    )
