"""Opening a `transformers` checkpoint as data: no pickle, none of its code, and no network."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import transformers

from recsight.training import pick_device

AS_DATA: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}
# Left to itself, a config may name a kernel to download and run.
BUILT_IN_KERNELS = {"attn_implementation": "eager", "experts_implementation": "eager"}


def load_checkpoint(folder: str | Path, device: str | None = None) -> tuple[Any, Any]:
    """The model and the tokenizer that `save_pretrained` wrote to a folder."""
    folder, target = Path(folder), pick_device(device)
    try:
        with _quiet():
            model = _model(folder, dtype="float32" if target.type == "cpu" else "auto")
            tokenizer = _tokenizer(folder)
    except Exception as error:  # the libraries behind these files share no error class
        cause = str(error).strip().partition("\n")[0]
        raise ValueError(f"{folder} can't be loaded as a checkpoint: {cause}") from error
    return model.to(target), tokenizer


def _model(folder: Path, dtype: str) -> Any:
    settings = _json(folder / "config.json")
    if settings.get("model_type") not in transformers.CONFIG_MAPPING:
        raise ValueError(
            f"transformers has no model type {settings.get('model_type')!r}, and code that comes "
            "with a checkpoint is never run"
        )
    _require_safetensors(folder, settings)
    config = transformers.AutoConfig.from_pretrained(folder, **AS_DATA)
    kind = "AutoModelForSeq2SeqLM" if config.is_encoder_decoder else "AutoModelForCausalLM"
    model, loading = getattr(transformers, kind).from_pretrained(
        folder,
        dtype=dtype,
        use_safetensors=True,
        output_loading_info=True,
        ignore_mismatched_sizes=True,  # so as to name them below
        **BUILT_IN_KERNELS,
        **AS_DATA,
    )
    # transformers would carry on, with random numbers in place of the weights that it lacks.
    misfits = [
        *loading["missing_keys"],
        *loading["unexpected_keys"],
        *(name for name, *_ in loading["mismatched_keys"]),
    ]
    if misfits:
        raise ValueError(
            f"{len(misfits):,} weights, such as {min(misfits)}, don't fit the "
            f"{type(model).__name__} that config.json describes"
        )
    return model


def _tokenizer(folder: Path) -> Any:
    if not list(folder.glob("tokenizer*")):  # transformers would make up an empty one
        raise ValueError("it has no tokenizer: call the tokenizer's save_pretrained there too")
    try:
        return transformers.AutoTokenizer.from_pretrained(folder, **AS_DATA)
    except Exception as error:
        raise ValueError(f"its tokenizer can't be read: {error}") from error


def _require_safetensors(folder: Path, settings: dict[str, Any]) -> None:
    if (folder / "adapter_config.json").exists():
        raise ValueError("it holds a PEFT adapter: merge that into its base model, and save it")
    names = [path.name for path in folder.glob("*.safetensors")]
    # Both an index of shards and the config can point at other files.
    for index in folder.glob("*.safetensors.index.json"):
        names += _json(index)["weight_map"].values()
    if "transformers_weights" in settings:
        names.append(settings["transformers_weights"])
    if not names or not all(name.endswith(".safetensors") for name in names):
        raise ValueError(
            "its weights are not in .safetensors files, and pickled ones are never opened. "
            "If you trust them, load the model yourself and call save_pretrained"
        )


def _json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise ValueError(f"{path.name} is cut off or damaged") from error


@contextmanager
def _quiet() -> Iterator[None]:
    """Hold back the progress bar and the tables of warnings, so that an error is one line."""
    logging = transformers.logging
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
