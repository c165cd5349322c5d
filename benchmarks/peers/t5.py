"""The usual TIGER, in `transformers` alone: a T5 that reads four tokens for each item."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import tokenizers
import torch
import transformers
from torch import Tensor

from recsight.arrays import Floats, Ints
from recsight.tiger import TigerConfig
from recsight.training import seeded
from rows import seconds

SIZE = TigerConfig()
END = 1  # the token that closes a history
TIMED_BATCHES = 12
SHORT_TRAINING = 600  # batches of 64: enough for scores that don't tie


def spell(codes: Ints) -> list[str]:
    return ["".join(f"<{chr(97 + d)}_{t}>" for d, t in enumerate(code)) for code in codes.tolist()]


def make_tokenizer(codes: Ints) -> Any:
    core = tokenizers.Tokenizer(tokenizers.models.WordLevel({"<pad>": 0, "</s>": END}, "<pad>"))
    core.post_processor = tokenizers.processors.TemplateProcessing(
        "$A </s>", special_tokens=[("</s>", END)]
    )
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, pad_token="<pad>", eos_token="</s>"
    )
    used = {f"<{chr(97 + d)}_{t}>" for d, column in enumerate(codes.T) for t in column.tolist()}
    tokenizer.add_tokens(sorted(used))
    return tokenizer


def item_tokens(tokenizer: Any, codes: Ints) -> Ints:
    return np.array(tokenizer(spell(codes), add_special_tokens=False)["input_ids"])


class Training:
    """Each history with the item that came next is one example. Batches need no padding."""

    def __init__(self, codes: Ints, sequences: Sequence[Ints]) -> None:
        self.tokenizer = make_tokenizer(codes)
        self.ids = torch.tensor(item_tokens(self.tokenizer, codes))
        by_length = defaultdict(list)
        for sequence in sequences:
            for end in range(2, len(sequence) + 1):
                window = sequence[max(0, end - SIZE.history - 1) : end]
                by_length[len(window)].append(window)
        self.random = np.random.default_rng(0)
        self.groups = [self.random.permutation(by_length[length]) for length in sorted(by_length)]

    def epoch_seconds(self, batch_size: int, bfloat16: bool) -> float:
        """Scaled up from a few batches, evenly spaced from the shortest history to the longest."""
        batches = self._batches(batch_size)
        places = (np.arange(TIMED_BATCHES) + 0.5) * len(batches) / TIMED_BATCHES
        sample = [batches[int(place)] for place in places]
        model = self._model(SIZE.dropout)
        optimizer = torch.optim.AdamW(model.parameters(), fused=True)

        def train() -> None:
            for batch in sample:
                self._step(model, optimizer, batch, bfloat16)

        fastest = min(seconds(train), seconds(train))  # the first pass also compiles kernels
        return fastest * len(batches) / TIMED_BATCHES

    def save_briefly_trained(self, folder: Path) -> None:
        batches, model = self._batches(64), self._model(dropout=0.0)
        optimizer = torch.optim.AdamW(model.parameters(), fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-2, SHORT_TRAINING)
        for number in self.random.permutation(len(batches))[:SHORT_TRAINING]:
            self._step(model, optimizer, batches[number], bfloat16=False)
            schedule.step()
        self.tokenizer.save_pretrained(folder)
        model.save_pretrained(folder)

    def _batches(self, size: int) -> list[Tensor]:
        pieces = (torch.tensor(g).tensor_split(max(1, round(len(g) / size))) for g in self.groups)
        return [batch.long() for batches in pieces for batch in batches]

    def _model(self, dropout: float) -> Any:
        settings: dict[str, Any] = {
            "vocab_size": len(self.tokenizer),
            "d_model": SIZE.width,
            "d_kv": SIZE.width // SIZE.heads,
            "d_ff": SIZE.feed_forward,
            "num_heads": SIZE.heads,
            "num_layers": SIZE.encoder_layers,
            "num_decoder_layers": SIZE.decoder_layers,
            "dropout_rate": dropout,
            "decoder_start_token_id": 0,
        }
        with seeded(0):
            return transformers.T5ForConditionalGeneration(transformers.T5Config(**settings))

    def _step(self, model: Any, optimizer: Any, batch: Tensor, bfloat16: bool) -> None:
        tokens = self.ids[batch]
        inputs = torch.nn.functional.pad(tokens[:, :-1].flatten(1), (0, 1), value=END)
        with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
            loss = model(input_ids=inputs, labels=tokens[:, -1].contiguous(), use_cache=False).loss
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()


class Decoding:
    """A saved T5, for users 0 .. len(histories) - 1."""

    def __init__(self, folder: Path, codes: Ints, histories: Iterable[Ints], width: int) -> None:
        self.model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        self.width = width
        self.texts = ["".join(spell(codes[history[-SIZE.history :]])) for history in histories]
        self.ids = item_tokens(self.tokenizer, codes)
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
                num_beams=self.width,
                num_return_sequences=self.width,
                max_new_tokens=self.ids.shape[1],
                length_penalty=0.0,
                prefix_allowed_tokens_fn=lambda _, ids: self.children[tuple(ids.tolist()[1:])],
                return_dict_in_generate=True,
                output_scores=True,
            )
            items += [self.items[tuple(code)] for code in output.sequences[:, 1:].tolist()]
            scores += output.sequences_scores.tolist()
        return np.reshape(items, (-1, self.width)), np.reshape(scores, (-1, self.width))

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
