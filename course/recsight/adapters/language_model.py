"""One way to call an encoder-decoder or a decoder-only model for its next token."""

import inspect
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from recsight.arrays import Floats, Ints

MAX_CALL_LOGITS = 2**26
MAX_CALL_ROWS = 1024  # beyond this, a pass no longer fits the processor's cache


class LanguageModel:
    """A `transformers` model, of which only the tokens of `levels` are asked."""

    def __init__(self, model: Any, levels: Sequence[Ints], whole_vocabulary: bool) -> None:
        self.model = model.eval()
        self.has_encoder = bool(model.config.is_encoder_decoder)
        self.levels = [self.tensor(level) for level in levels]
        self.whole_vocabulary = whole_vocabulary
        self.accepted = set(inspect.signature(model.forward).parameters)
        self.configs = {id(m.config): m.config for m in model.modules() if hasattr(m, "config")}

        head = model.get_output_embeddings()
        if max(level.max() for level in levels) >= head.out_features:
            raise ValueError(f"the tokenizer has more tokens than the model's {head.out_features}")
        self.rows_per_call = min(MAX_CALL_ROWS, max(1, MAX_CALL_LOGITS // head.out_features))
        # A softmax over one level needs only that level's rows of the output layer.
        plain_head = type(head) is nn.Linear and not hasattr(model, "final_logits_bias")
        narrow = plain_head and not whole_vocabulary
        self.heads = [_rows_of(head, level) for level in self.levels] if narrow else []

    def tensor(self, numbers: Any) -> Tensor:
        return torch.tensor(numbers, dtype=torch.int64, device=self.model.device)

    def inputs(self, prompts: list[list[int]], prefixes: Ints) -> dict[str, Tensor]:
        """The arguments that read each prompt and then its prefix, given as token ids."""
        limit = getattr(self.model.config, "max_position_embeddings", None) or np.inf
        needed = max(map(len, prompts)) + (0 if self.has_encoder else len(self.levels) - 1)
        if needed > limit:
            raise ValueError(
                f"a history takes {needed:,} tokens, and the model reads at most {limit:,}: "
                "lower --max-items (max_items= in Python)"
            )
        if self.has_encoder:
            spelled = [self._opening() + prefix for prefix in prefixes.tolist()]
            return {**self._padded(prompts, "right"), "decoder_input_ids": self.tensor(spelled)}
        joined = [a + b for a, b in zip(prompts, prefixes.tolist(), strict=True)]
        inputs = self._padded(joined, "left")
        positions = (inputs["attention_mask"].cumsum(dim=1) - 1).clamp(min=0)
        return inputs | ({"position_ids": positions} if "position_ids" in self.accepted else {})

    def log_probabilities(self, depth: int, cache: Any = None, **inputs: Any) -> Floats:
        """Of each code of step `depth` + 1, after the last token of each row."""
        inputs["use_cache"] = cache is not None
        if cache is not None:
            inputs["cache" if "cache" in self.accepted else "past_key_values"] = cache
        if "logits_to_keep" in self.accepted:
            inputs["logits_to_keep"] = 1
        with self._head(depth):
            logits = self.model(**inputs).logits[:, -1].float()

        level = self.levels[depth]
        if self.whole_vocabulary:
            logits = logits.log_softmax(dim=1)
        if not self.heads:
            logits = logits.index_select(1, level.clamp(min=0))
        logits = logits + torch.where(level < 0, -torch.inf, 0)
        return (logits if self.whole_vocabulary else logits.log_softmax(dim=1)).cpu().numpy()

    @contextmanager
    def attending_with(self, name: str) -> Iterator[None]:
        """Use a registered attention function, and then leave the model as it was."""
        # set_attn_implementation does the same, but takes longer than a small model's whole pass.
        with ExitStack() as undo:
            for config in self.configs.values():
                undo.callback(setattr, config, "_attn_implementation", config._attn_implementation)
            for config in self.configs.values():
                config._attn_implementation = name
            yield

    @contextmanager
    def _head(self, depth: int) -> Iterator[None]:
        with ExitStack() as undo:
            if self.heads:
                undo.callback(self.model.set_output_embeddings, self.model.get_output_embeddings())
                self.model.set_output_embeddings(self.heads[depth])
            yield

    def _opening(self) -> list[int]:
        """The tokens with which `generate` starts a decoder."""
        settings = self.model.generation_config
        starts = (settings.decoder_start_token_id, settings.bos_token_id)
        start = next((token for token in starts if token is not None), None)
        if start is None:
            raise ValueError("the model's generation config has no decoder_start_token_id")
        return [token for token in (start, settings.forced_bos_token_id) if token is not None]

    def _padded(self, rows: list[list[int]], side: str) -> dict[str, Tensor]:
        tensors = [torch.tensor(row) for row in rows]
        ids = pad_sequence(tensors, True, -1, padding_side=side).to(self.model.device)
        return {"input_ids": ids.clamp(min=0), "attention_mask": (ids >= 0).long()}


def _rows_of(head: nn.Linear, ids: Tensor) -> nn.Linear:
    narrow = nn.Linear(head.in_features, len(ids), head.bias is not None, device="meta")
    narrow.load_state_dict({name: w[ids] for name, w in head.state_dict().items()}, assign=True)
    return narrow
