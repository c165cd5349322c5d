"""TIGER on Beauty: decoding and training, beside `transformers` and Cornac."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from peers import t5
from recsight import data, pretrained
from recsight.adapters import TransformersScorer, load_checkpoint
from recsight.arrays import Floats, Ints
from recsight.search import PAPER_SCHEDULES, Ranking, Scorer, beam_search, exact_top_k
from recsight.search.expansion import BATCH_SIZE
from recsight.tiger import TigerConfig, train
from rows import Peer, Row, at_best_batch, seconds

T5_FOLDER = Path(__file__).parents[2] / "runs" / "benchmarks" / "t5"
WIDTHS = PAPER_SCHEDULES["Beam-50"]
EVERYONE = np.arange(512)
SOME, FEW = EVERYONE[4::8], EVERYONE[64::128]  # evenly spaced by history length
ROUNDING = 1e-4  # between two sums of float32 log-probabilities

Decoder = Callable[[Ints, int], object]  # takes users and a batch size


def decoding() -> Iterator[Row]:
    from peers import with_cornac

    split, tiger = data.leave_one_out(data.load("beauty")), pretrained.tiger("beauty", "rq-kmeans")
    catalog, codes = tiger.catalog, tiger.catalog.codes
    drawn = np.random.default_rng(0).choice(len(split.train), len(EVERYONE), replace=False)
    histories = sorted((split.test.histories[user] for user in drawn), key=len)  # less padding
    if not (T5_FOLDER / "model.safetensors").exists():
        t5.Training(codes, split.train).save_briefly_trained(T5_FOLDER)
    usual = t5.Decoding(T5_FOLDER, codes, histories, WIDTHS[0])
    cornac = with_cornac.Decoding(codes, histories, WIDTHS[0])
    own = tiger.scorer(histories)
    adapter = TransformersScorer(*load_checkpoint(T5_FOLDER, "cpu"), codes, histories)

    def beam(scorer: Scorer, users: Ints, size: int) -> Ranking:
        return beam_search(scorer, catalog, users, WIDTHS, batch_size=size)

    def exact(users: Ints, size: int) -> Ranking:
        return exact_top_k(own, catalog, users, batch_size=size)

    def batched(decoder: Decoder) -> float:
        return _milliseconds(decoder, EVERYONE, BATCH_SIZE, repeats=5)

    def alone(decoder: Decoder) -> float:
        return _milliseconds(decoder, SOME, 1, repeats=3)

    generate = _batched_peer("`generate`", usual.generate)
    generate_alone = Peer("`generate`", alone(usual.generate))
    unit, own_beam, adapted = "ms a user", partial(beam, own), partial(beam, adapter)

    peers = [generate, _batched_peer("Cornac", cornac.beam)]
    beam_batched = Row("Beam-50, batched", batched(own_beam), unit, peers, times=10)
    peers = [generate_alone, Peer("Cornac", alone(cornac.beam))]
    beam_alone = Row("Beam-50, one user a call", alone(own_beam), unit, peers, times=4)
    yield from (beam_batched, beam_alone)

    every_item = partial(_milliseconds, cornac.exact, FEW[1:3])
    peers, cost = [at_best_batch("Cornac", every_item, (32, 128, 512))], batched(exact)
    yield Row("Exact top 10, batched", cost, unit, peers, times=800)
    peers = [Peer("Our Beam-50", beam_batched.ours)]
    yield Row("The same, against the beam", cost, unit, peers, times=1)
    peers = [Peer("Our Beam-50", beam_alone.ours)]
    yield Row("Exact top 10, one user a call", alone(exact), unit, peers, times=1)

    yield Row("T5 through the adapter, batched", batched(adapted), unit, [generate], times=3)
    yield Row("The same, one user a call", alone(adapted), unit, [generate_alone], times=3)
    yield _agreement("its Beam-50 is `generate`'s", adapted(SOME, 16), *usual.generate(SOME, 16))
    scores = np.array([usual.score_every_item(user) for user in FEW])
    top = np.argsort(-scores, axis=1)[:, :10]
    found, best = exact_top_k(adapter, catalog, FEW), np.take_along_axis(scores, top, axis=1)
    yield _agreement("its exact top 10 is that of scoring every item", found, top, best)


def training() -> Iterator[Row]:
    beauty, codes = data.load("beauty"), pretrained.catalog("beauty", "rq-kmeans").codes
    ours = train(beauty, codes, TigerConfig(epochs=3), device="cpu", progress=False)
    usual = t5.Training(codes, data.leave_one_out(beauty).train)
    peers = [
        at_best_batch(name, partial(usual.epoch_seconds, bfloat16=bfloat16), sizes)
        for name, bfloat16, sizes in [
            ("T5 in float32", False, (32, 64, 128)),
            ("T5 in bfloat16", True, (64, 128, 256)),
        ]
    ]
    yield Row("TIGER epoch", ours.history["seconds"].median(), "s", peers, times=14)


def _milliseconds(decoder: Decoder, users: Ints, size: int, repeats: int = 1) -> float:
    return 1000 * seconds(partial(decoder, users, size), repeats) / len(users)


def _batched_peer(name: str, decoder: Decoder) -> Peer:
    """Find its best batch size on some of the users, then time it on them all."""
    decoder(FEW, len(FEW))  # a first call pays for setting up
    size = min((2, 4, 8, 16, 32), key=partial(_milliseconds, decoder, SOME))
    return Peer(name, _milliseconds(decoder, EVERYONE, size), f"batch {size}")


def _agreement(claim: str, ours: Ranking, items: Ints, scores: Floats) -> Row:
    """Items whose scores tie, up to rounding, may swap places."""
    gaps = np.abs(ours.scores - scores).max(axis=1)
    same = (np.sort(ours.items) == np.sort(items)).all(axis=1) & (gaps < ROUNDING)
    in_order = int((ours.items == items).all(axis=1).sum())
    notes = {"same order": in_order, "largest score gap": float(gaps.max())}
    users = len(same)
    return Row(
        f"Users for whom {claim}", int(same.sum()), f"of {users}", at_least=users, notes=notes
    )
