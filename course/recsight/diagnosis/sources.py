"""The three kinds of model that `recsight diagnose` opens."""

import importlib
import inspect
import re
import sys
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any

from recsight import data
from recsight.arrays import Ints
from recsight.diagnosis.codes import CodeTable, read_codes
from recsight.diagnosis.histories import read_histories
from recsight.search import Scorer
from recsight.tiger_files import DESCRIPTION_FILE

PYTHON_NAME = re.compile(r"(.+):([^\W\d][\w.]*)")


@dataclass(frozen=True)
class Model:
    scorer: Scorer
    table: CodeTable
    histories: list[Ints] | None  # a Python scorer may keep them to itself


def kind_of(source: str) -> str:
    """One of "recording", "TIGER run", "transformers checkpoint" and "Python scorer"."""
    path = Path(source)
    if PYTHON_NAME.fullmatch(source) and not path.exists():
        return "Python scorer"
    if (path / DESCRIPTION_FILE).is_file():
        return "TIGER run"
    if (path / "config.json").is_file():
        return "transformers checkpoint"
    if (path / "resume.safetensors").is_file():
        raise ValueError(f"{source} is an unfinished run: repeat its `recsight train` to finish it")
    if path.is_dir():
        raise ValueError(f"{source} holds no model: it has no {DESCRIPTION_FILE} or config.json")
    if not path.exists():
        raise ValueError(f"{source} is not a file, a folder or a scorer's module:name")
    if path.suffix == ".py":
        raise ValueError(f"{source}: name the scorer in it, as in {source}:scorer")
    if path.suffix in (".json", ".safetensors"):
        raise ValueError(f"{source} is not a recording. For a model, give its folder")
    return "recording"


def open_tiger(source: str, histories: str | None = None, device: str | None = None) -> Model:
    """With the validation histories, so that no held-out item has a say in the widths."""
    from recsight.tiger import Tiger

    tiger = Tiger.load(source, device=device)
    dataset = data.resolve(histories) if histories else _its_data(source, tiger.sequence_hash)
    if dataset.item_hash != tiger.item_hash:
        raise ValueError(
            f"{histories}: its {len(dataset.items):,} items are not the {len(tiger.catalog):,} "
            f"that {source} was trained on"
        )
    validation = data.leave_one_out(dataset).validation.histories
    return Model(tiger.scorer(validation), CodeTable.of(tiger.catalog), validation)


def open_transformers(
    source: str,
    codes: str | None = None,
    histories: str | None = None,
    device: str | None = None,
    **options: Any,
) -> Model:
    if codes is None or histories is None:
        raise ValueError(f"{source} is a transformers checkpoint: give --codes and --histories")
    table = read_codes(codes)
    rows = read_histories(histories, table)
    try:
        from recsight.adapters import TransformersScorer, load_checkpoint
    except ModuleNotFoundError as error:
        raise ValueError(f"{source} needs {error.name}: `pip install transformers`") from error
    if table.tokens:
        options.setdefault("tokens", table.tokens)
    model, tokenizer = load_checkpoint(source, device)
    try:
        scorer = TransformersScorer(model, tokenizer, table.codes, rows, **options)
    except ValueError as error:
        raise ValueError(f"{source} with {codes}: {error}") from error
    return Model(scorer, table, rows)


def open_python(source: str, codes: str | None = None, histories: str | None = None) -> Model:
    """A scorer, or a function of one argument that makes a scorer from the histories."""
    module, scorer = _imported(source)
    catalog = getattr(module, "catalog", None)
    if codes is None and catalog is None:
        raise ValueError(f"{source} needs its codes: give --codes, or define `catalog` beside it")
    table = read_codes(codes) if codes else CodeTable.of(catalog)
    rows = read_histories(histories, table) if histories else None
    if _takes_one_argument(scorer):
        if rows is None:
            raise ValueError(f"{source} makes a scorer from histories: give --histories")
        scorer = scorer(rows)
    return Model(scorer, table, rows)


def _takes_one_argument(function: Any) -> bool:
    if not (inspect.isroutine(function) or inspect.isclass(function)):
        return False
    parameters = inspect.signature(function).parameters.values()
    return (
        sum(each.default is each.empty and each.kind < each.VAR_POSITIONAL for each in parameters)
        == 1
    )


def _imported(source: str) -> tuple[Any, Any]:
    place, _, name = source.rpartition(":")
    folder = Path.cwd()
    if place.endswith(".py"):
        folder, place = Path(place).resolve().parent, Path(place).stem
    sys.path.insert(0, str(folder))
    try:
        module = importlib.import_module(place)
        return module, attrgetter(name)(module)
    except (ImportError, AttributeError, SyntaxError, TypeError) as error:
        raise ValueError(f"{source} can't be imported: {error}") from error


def _its_data(source: str, sequence_hash: str) -> data.Dataset:
    """The prepared data set that a run was trained on. A run's folder is often named after it."""
    for name in sorted(data.names(), key=lambda name: name not in source):
        dataset = data.load(name)
        if dataset.sequence_hash == sequence_hash:
            return dataset
    raise ValueError(f"{source} needs the data that it was trained on: give --histories FILE")
