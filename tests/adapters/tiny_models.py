"""Tiny `transformers` models with random weights, large enough to tell histories apart."""

import numpy as np
import tokenizers
import torch
import transformers

from recsight.search import Catalog

WORDS = ["<pad>", "</s>", "<unk>", "bought", "next", ","]
SMALL = {"hidden_size": 16, "num_attention_heads": 4, "initializer_range": 0.4}
LLAMA = {**SMALL, "num_hidden_layers": 2, "intermediate_size": 32, "num_key_value_heads": 2}
BART = {
    f"{side}_{name}": value
    for side in ("encoder", "decoder")
    for name, value in (("layers", 2), ("attention_heads", 2), ("ffn_dim", 32))
}
SETTINGS = {
    "t5": {"d_model": 16, "d_kv": 8, "d_ff": 32, "num_layers": 2, "num_heads": 2},
    "bart": {**BART, "d_model": 16, "init_std": 0.4, "forced_eos_token_id": None},
    "gpt2": {**SMALL, "num_hidden_layers": 2, "n_positions": 64},
    "llama": LLAMA,
    "mistral": {**LLAMA, "sliding_window": 6},
    "bloom": {**SMALL, "n_layer": 1},
}

_random = np.random.default_rng(0)
# No item uses token 3 of step 2, which the tokenizer lacks, or token 8 of step 3, which it has.
_codes = _random.integers((12, 6, 8), size=(150, 3))
CATALOG, _ = Catalog.distinct(_codes[_codes[:, 1] != 3])
HISTORIES = [_random.integers(len(CATALOG), size=length) for length in (3, 1, 7, 2, 5, 4)]
LEVELS = [
    [f"<a_{code}>" for code in range(12)],
    [f"<b_{code}>" for code in range(6) if code != 3],
    [f"<c_{code}>" for code in range(9)],
]


def make_tokenizer():
    words = tokenizers.models.WordLevel({word: n for n, word in enumerate(WORDS)}, "<unk>")
    core = tokenizers.Tokenizer(words)
    core.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, pad_token="<pad>", eos_token="</s>", unk_token="<unk>"
    )
    tokenizer.add_tokens(sorted(token for level in LEVELS for token in level))
    return tokenizer


def make_model(kind, **settings):
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=len(WORDS) + sum(map(len, LEVELS)),
        pad_token_id=0,
        eos_token_id=1,
        bos_token_id=1,
        decoder_start_token_id=0,
        **SETTINGS[kind] | settings,
    )
    auto = "AutoModelForSeq2SeqLM" if config.is_encoder_decoder else "AutoModelForCausalLM"
    with torch.random.fork_rng():
        torch.manual_seed(0)
        return getattr(transformers, auto).from_config(config).eval()


def spelled(items):
    return "".join(f"<a_{a}><b_{b}><c_{c}>" for a, b, c in CATALOG.codes[items].reshape(-1, 3))
