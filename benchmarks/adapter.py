"""Check and time the `transformers` adapter on a T5 that knows nothing of Recsight.

python benchmarks/adapter.py CODES FOLDER

CODES is a table of semantic IDs for Beauty's items. If FOLDER holds no checkpoint yet, a small T5
with the usual token-level encoder is trained there for one epoch.
"""

import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np
import tokenizers
import torch
import transformers
from tabulate import tabulate
from tqdm import tqdm

from recsight import metrics
from recsight.adapters import TransformersScorer, load_checkpoint
from recsight.arrays import Floats, Ints
from recsight.diagnosis import CodeTable, read_codes, read_histories
from recsight.provenance import environment
from recsight.search import beam_search, exact_top_k
from recsight.training import mixed_precision, seeded

MAX_ITEMS, WIDTH, K = 20, 50, 10
TARGET = 3
ROUNDING = 1e-4  # between two sums of float32 log-probabilities


def spell(codes: Ints) -> list[str]:
    return ["".join(f"<{chr(97 + d)}_{t}>" for d, t in enumerate(code)) for code in codes.tolist()]


def make_tokenizer(codes: Ints) -> Any:
    core = tokenizers.Tokenizer(tokenizers.models.WordLevel({"<pad>": 0, "</s>": 1}, "<pad>"))
    core.post_processor = tokenizers.processors.TemplateProcessing(
        "$A </s>", special_tokens=[("</s>", 1)]
    )
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, pad_token="<pad>", eos_token="</s>"
    )
    used = {f"<{chr(97 + d)}_{t}>" for d, column in enumerate(codes.T) for t in column.tolist()}
    tokenizer.add_tokens(sorted(used))
    return tokenizer


def item_tokens(tokenizer: Any, codes: Ints) -> Ints:
    return np.array(tokenizer(spell(codes), add_special_tokens=False)["input_ids"])


def train(folder: Path, codes: Ints, sequences: list[Ints]) -> None:
    tokenizer = make_tokenizer(codes)
    ids = item_tokens(tokenizer, codes)
    windows = defaultdict(list)  # by length: a history, then the item that came next
    for sequence in sequences:
        for end in range(2, len(sequence) + 1):
            window = sequence[max(0, end - MAX_ITEMS - 1) : end]
            windows[len(window)].append(window)
    random = np.random.default_rng(0)
    batches = [
        batch
        for group in windows.values()
        for batch in np.array_split(random.permutation(group), -(-len(group) // 64))
    ]
    config = transformers.T5Config(
        vocab_size=len(tokenizer),
        d_model=96,
        d_kv=24,
        d_ff=384,
        num_heads=4,
        num_layers=2,
        dropout_rate=0.0,
        decoder_start_token_id=0,
    )
    with seeded(0):
        model = transformers.T5ForConditionalGeneration(config)
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-2, len(batches), pct_start=0.1)
    for number in tqdm(random.permutation(len(batches)), "T5", disable=None):
        tokens = torch.tensor(ids[batches[number]])
        inputs = torch.nn.functional.pad(tokens[:, :-1].flatten(1), (0, 1), value=1)
        with mixed_precision(model.device):
            loss = model(input_ids=inputs, labels=tokens[:, -1].contiguous()).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    tokenizer.save_pretrained(folder)
    model.save_pretrained(folder)


class Peer:
    """The same checkpoint, decoded by `transformers` alone."""

    def __init__(self, folder: Path, table: CodeTable, histories: list[Ints]) -> None:
        self.model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        self.texts = ["".join(spell(table.codes[history[-MAX_ITEMS:]])) for history in histories]
        self.ids = item_tokens(self.tokenizer, table.catalog.codes)
        self.items = {tuple(code): item for item, code in enumerate(self.ids.tolist())}
        children = defaultdict(set)
        for code in self.items:
            for depth, token in enumerate(code):
                children[code[:depth]].add(token)
        self.children = {prefix: sorted(tokens) for prefix, tokens in children.items()}

    def generate(self, users: Ints, batch_size: int) -> tuple[Ints, Floats]:
        items, scores = [], []
        for start in range(0, len(users), batch_size):
            texts = [self.texts[user] for user in users[start : start + batch_size]]
            output = self.model.generate(
                **self.tokenizer(texts, padding=True, return_tensors="pt"),
                num_beams=WIDTH,
                num_return_sequences=WIDTH,
                max_new_tokens=self.ids.shape[1],
                length_penalty=0.0,
                prefix_allowed_tokens_fn=lambda _, ids: self.children[tuple(ids.tolist()[1:])],
                return_dict_in_generate=True,
                output_scores=True,
            )
            items += [self.items[tuple(code)] for code in output.sequences[:, 1:].tolist()]
            scores += output.sequences_scores.tolist()
        return np.reshape(items, (-1, WIDTH)), np.reshape(scores, (-1, WIDTH))

    @torch.inference_mode()
    def score_every_item(self, user: int) -> Floats:
        states = self.model.encoder(**self.tokenizer(self.texts[user], return_tensors="pt"))[0]
        scores = []
        for labels in torch.tensor(self.ids).split(256):
            logits = self.model(
                encoder_outputs=(states.expand(len(labels), -1, -1),),
                decoder_input_ids=self.model.prepare_decoder_input_ids_from_labels(labels),
                use_cache=False,
            ).logits
            scores.append(logits.log_softmax(dim=2).gather(2, labels[..., None]).sum(dim=(1, 2)))
        return torch.cat(scores).numpy()


def fastest(task: Callable[[int], Any], sizes: tuple[int, ...]) -> tuple[float, int, Any]:
    """The seconds and the result of a task, at the best of these batch sizes."""
    runs = []
    for size in sizes:
        # One thread's CPU time is its wall time on an idle machine, and holds on a busy one too.
        clock = time.process_time if torch.get_num_threads() == 1 else time.perf_counter
        started = clock()
        result = task(size)
        runs.append((clock() - started, size, result))
    return min(runs, key=lambda run: run[0])


def agree(what: str, ours: Any, items: Ints, scores: Floats) -> bool:
    """Print how two rankings compare. Items whose scores tie, up to rounding, may swap places."""
    gap = np.abs(ours.scores - scores).max()
    same = (ours.items == items).all(axis=1)
    same_sets = (np.sort(ours.items) == np.sort(items)).all(axis=1)
    print(
        f"{what}: the same items for {same_sets.sum()} of {len(same)} users, in the same order "
        f"for {same.sum()}; scores differ by at most {gap:.1e}"
    )
    return bool(gap < ROUNDING and same_sets.all())


@click.command()
@click.argument("codes", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--users", default=256, help="Test users to decode.")
@click.option("--exhaustive", default=5, help="Of those, how many have every item scored.")
def main(codes: Path, folder: Path, users: int, exhaustive: int) -> None:
    table = read_codes(codes)
    sequences = read_histories("beauty", table)
    if not (folder / "model.safetensors").exists():
        started = time.process_time()
        train(folder, table.codes, [sequence[:-2] for sequence in sequences])
        print(f"Trained in {time.process_time() - started:.0f} CPU seconds")
    drawn = np.random.default_rng(0).choice(len(sequences), users, replace=False)
    chosen = sorted((sequences[user] for user in drawn), key=len)  # less padding, for both
    histories, everyone = [sequence[:-1] for sequence in chosen], np.arange(users)

    peer = Peer(folder, table, histories)
    scorer = TransformersScorer(*load_checkpoint(folder, "cpu"), table.codes, histories)
    widths = (WIDTH,) * table.catalog.depth

    def beam(users: Ints, size: int) -> Any:
        return beam_search(scorer, table.catalog, users, widths, batch_size=size)

    def exact(size: int) -> Any:
        return exact_top_k(scorer, table.catalog, everyone, K, batch_size=size)

    few = everyone[:: max(1, users // 32)]
    peer.generate(few[:2], 2)  # a first call pays for setting up
    runs = {
        "generate": fastest(partial(peer.generate, everyone), (4, 16, 64)),
        "beam_search": fastest(partial(beam, everyone), (16, 128)),
        "exact_top_k": fastest(exact, (128,)),
        "generate, one user a call": fastest(partial(peer.generate, few), (1,)),
        "beam_search, one user a call": fastest(partial(beam, few), (1,)),
    }
    rates = {name: (users if size > 1 else len(few)) / s for name, (s, size, _) in runs.items()}
    print(table, environment(), f"transformers {transformers.__version__}", sep="\n")
    rows = [(name, runs[name][1], rate) for name, rate in rates.items()]
    headers = (f"Beam-{WIDTH}, threads: {torch.get_num_threads()}", "Best batch", "Users a second")
    print(tabulate(rows, headers, "github", floatfmt=".0f"))

    ours, best = runs["beam_search"][2], runs["exact_top_k"][2]
    equal = agree("Against generate", ours, *runs["generate"][2])
    checked = everyone[np.linspace(0, users - 1, exhaustive).astype(int)]
    scores = np.array([peer.score_every_item(user) for user in checked])
    top = np.argsort(-scores, axis=1)[:, :K]
    ours_exact = exact_top_k(scorer, table.catalog, checked, K)
    equal &= agree("Against teacher forcing", ours_exact, top, np.take_along_axis(scores, top, 1))
    targets = table.item_of_row[[sequence[-1] for sequence in chosen]]
    ratio = rates["beam_search"] / rates["generate"]
    print(
        f"Exact search expands {best.expanded.mean():.0f} prefixes a user, and its Recall@{K} on "
        f"these users is {metrics.recall(best.items, targets).mean():.4f}\n"
        f"Batched, beam_search is {ratio:.1f} times as fast as generate (target: {TARGET})"
    )
    sys.exit(0 if equal and ratio >= TARGET else 1)


if __name__ == "__main__":
    main()
