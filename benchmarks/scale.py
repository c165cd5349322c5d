"""Time and peak memory of the everyday jobs, at Beauty's size and at ten times it.

Run: python benchmarks/scale.py [ROW ...]. A ROW is any part of a name, such as "read" or "vae".
Each figure comes from a fresh process, so imports are late: a job pays only for its own.
"""

import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import click
from tabulate import tabulate

from recsight.provenance import environment
from recsight.storage import Format

RESULTS = Path(__file__).parent / "results" / "scale.json"
FORMAT = Format("scale benchmark", 1)
USERS, ITEMS, ROWS = 22_363, 12_101, 198_502  # Beauty's counts
SIZES = (1, 10)
BEAM_50 = (50, 50, 50, 10)

Task = Callable[[], object]


# Inputs. Each writer takes the file's path and the size.


def click_log(size: int) -> Any:
    """Random clicks: at least five for each user and one for each item, with a few best sellers."""
    import numpy as np
    import pandas as pd

    rng = np.random.default_rng(0)

    def ids(letter: str, count: int, least: int) -> Any:
        skewed = (count * rng.random(ROWS * size - least * count) ** 2).astype(int)
        rows = rng.permutation(np.append(np.arange(count).repeat(least), skewed))
        return pd.array([f"{letter}{row:09}" for row in range(count)]).take(rows)

    times = rng.integers(1_600_000_000, 1_700_000_000, ROWS * size)
    users, items = ids("U", USERS * size, least=5), ids("P", ITEMS * size, least=1)
    return pd.DataFrame({"user_id": users, "item_id": items, "timestamp": times})


def write_log(path: Path, size: int) -> None:
    import pandas as pd

    log = click_log(size)
    if path.stem in ("iso-dates", "day-first"):
        log["timestamp"] = pd.to_datetime(log["timestamp"], unit="s")
    if path.stem == "titled":
        log["title"] = "Crème brûlée, size " + log["item_id"]
    if path.suffix == ".parquet":
        log.to_parquet(path)
    elif path.suffix == ".jsonl":
        log.to_json(path, orient="records", lines=True)
    elif path.suffix == ".txt":
        numbers = log[["user_id", "item_id"]].map(lambda name: str(int(name[1:])))
        lines = numbers.groupby("user_id")["item_id"].agg(" ".join)
        path.write_text("\n".join(lines.index + " " + lines), encoding="utf-8")
    else:
        day_first = "%d/%m/%Y %H:%M:%S" if path.stem == "day-first" else None
        log.to_csv(path, index=False, date_format=day_first)


def item_table(size: int, **columns: Any) -> Any:
    import pandas as pd

    return pd.DataFrame({"item_id": [f"P{row:09}" for row in range(ITEMS * size)], **columns})


def write_items(path: Path, size: int) -> None:
    """Titles of 16 invented words, whose frequencies follow Zipf's law."""
    import numpy as np

    words = np.random.default_rng(0).zipf(1.2, (ITEMS * size, 16)) % (ITEMS * size)
    titles = [" ".join(f"w{word}" for word in title) for title in words.tolist()]
    item_table(size, title=titles).to_csv(path, index=False)


def write_codes(path: Path, size: int) -> None:
    from parts.search import random_codes

    steps = {f"c{step}": c for step, c in enumerate(random_codes(ITEMS * size, 4, 256).T)}
    item_table(size, **steps).to_csv(path, index=False)


def write_dataset(path: Path, size: int) -> None:
    from recsight import data

    write_log(Path("log.parquet"), size)
    write_items(Path("items.csv"), size)
    shutil.move(data.save(data.read("log.parquet", "items.csv")), path)


def write_recording(path: Path, size: int) -> None:
    from recsight import pretrained
    from recsight.search import Recording

    Recording.concatenate([pretrained.recording("beauty")] * size).save(path)


def write_scorer(path: Path, size: int) -> None:
    lines = ["import sys", f"sys.path.insert(0, {str(Path(__file__).parent)!r})"]
    lines += ["from parts.search import table_scorer", "scorer = table_scorer(256, sharpness=4)"]
    path.write_text("\n".join(lines), encoding="utf-8")


def write_lessons(path: Path, size: int) -> None:
    from recsight.cli.lab import CHECKOUT_LESSONS

    path.mkdir()
    for lesson in CHECKOUT_LESSONS.glob("*.ipynb"):
        for copy in range(size):
            shutil.copy(lesson, path / f"{lesson.stem}_{copy}.ipynb")


LOGS = {
    "CSV": "log.csv",
    "gzipped CSV": "log.csv.gz",
    "CSV with ISO dates": "iso-dates.csv",
    "CSV with day-first dates": "day-first.csv",
    "CSV with titles": "titled.csv",
    "Parquet": "log.parquet",
    "JSON lines": "log.jsonl",
    "S3-Rec sequences": "sequences.txt",
}
WRITERS = {
    **dict.fromkeys(LOGS.values(), write_log),
    "items.csv": write_items,
    "codes.csv": write_codes,
    "shop": write_dataset,
    "recording.npz": write_recording,
    "lookup.py": write_scorer,
    "lessons": write_lessons,
}


# Jobs. Each gets ready, untimed, and returns what is to be timed.


def read(size: int, log: Path) -> Task:
    from recsight import data

    return partial(data.read, log)


def load(size: int, shop: Path) -> Task:
    from recsight import data

    return partial(data.resolve, shop)


def split(size: int, shop: Path) -> Task:
    from recsight import data

    dataset = data.resolve(shop)
    return lambda: (data.leave_one_out(dataset), data.random_split(dataset))


def embed(size: int, shop: Path, source: str) -> Task:
    from recsight import data
    from recsight.semantic_ids import item_vectors

    return partial(item_vectors, data.resolve(shop), source)


def quantize(size: int, method: str, **options: Any) -> Task:
    """On Beauty's item vectors, and noisy copies of them."""
    import numpy as np

    from recsight import pretrained, semantic_ids

    vectors = np.tile(pretrained.item_vectors(), (size, 1))
    vectors[ITEMS:] += np.random.default_rng(0).normal(0, 0.03, vectors[ITEMS:].shape)
    quantizer = getattr(semantic_ids, method)
    return lambda: semantic_ids.add_collision_token(quantizer(vectors, **options).codes)


def score(size: int, shop: Path) -> Task:
    import numpy as np

    from recsight import data, metrics

    relevant = data.random_split(data.resolve(shop)).test
    ranked = np.random.default_rng(0).integers(ITEMS * size, size=(len(relevant), 20))
    return lambda: (metrics.recall(ranked, relevant, 20), metrics.ndcg(ranked, relevant, 20))


def rank(size: int, shop: Path) -> Task:
    """Beauty's number of users at both sizes: every user against every item is quadratic."""
    import torch

    from recsight import data
    from recsight.bpr.item_sets import ItemSets
    from recsight.bpr.ranking import top_items

    known = ItemSets(data.resolve(shop).sequences[:USERS], ITEMS * size).matrix
    torch.manual_seed(0)
    return partial(top_items, torch.randn(USERS, 64), torch.randn(ITEMS * size, 64), known, 20)


def record_lookup(size: int) -> Task:
    """The catalogue grows, and the model costs almost nothing."""
    from parts.search import random_codes, table_scorer
    from recsight.search import Catalog, record

    catalog, users = Catalog(random_codes(ITEMS * size, 4, 256)), range(USERS)
    return partial(record, table_scorer(256, sharpness=4), catalog, users, softmax="children")


def record_tiger(size: int) -> Task:
    """The users grow, from 1,000, and the model is the shipped one."""
    import numpy as np

    from recsight import pretrained
    from recsight.search import record

    tiger = pretrained.tiger("beauty")
    histories = np.tile(tiger.simulate_shoppers(200), (5 * size, 1))
    return partial(record, tiger.scorer(list(histories)), tiger.catalog, range(len(histories)))


def tune(size: int, recording: Path) -> Task:
    from recsight.search import Recording

    return partial(Recording.load(recording).tune, 151)


def diagnose(size: int, recording: Path) -> Task:
    from recsight import diagnosis
    from recsight.search import Recording

    return partial(diagnosis.diagnose, Recording.load(recording), widths=BEAM_50)


def export(size: int, lessons: Path) -> Task:
    from recsight.cli.classroom.pack import write_pack

    return partial(write_pack, lessons, Path("pack"))


def python(size: int, *inputs: Path, arguments: list[str]) -> Task:
    """A whole process, start-up included. {0} and {1} stand for the inputs."""
    words = [sys.executable, *(word.format(*inputs) for word in arguments)]
    return partial(subprocess.run, words, check=True, stdout=subprocess.DEVNULL)


@dataclass(frozen=True)
class Job:
    prepare: Callable[..., Task]
    inputs: tuple[str, ...] = ()
    sizes: tuple[int, ...] = SIZES


def importing(module: str) -> Job:
    return Job(partial(python, arguments=["-c", f"import {module}"]), sizes=(1,))


def command(line: str, *inputs: str, sizes: tuple[int, ...] = SIZES) -> Job:
    return Job(partial(python, arguments=["-m", "recsight", *line.split()]), inputs, sizes)


JOBS = {
    "import recsight": importing("recsight"),
    "import recsight.search": importing("recsight.search"),
    "import recsight.data": importing("recsight.data"),
    "recsight --help": command("--help", sizes=(1,)),
    **{f"read {kind}": Job(read, (file,)) for kind, file in LOGS.items()},
    "recsight data": command("data mine {0} {1} --k-core 5", "log.csv", "items.csv"),
    "load a prepared data set": Job(load, ("shop",)),
    "make both splits": Job(split, ("shop",)),
    "vectors from TF-IDF": Job(partial(embed, source="tfidf"), ("shop",)),
    "vectors from clicks": Job(partial(embed, source="clicks"), ("shop",)),
    "RQ-KMeans": Job(partial(quantize, method="rq_kmeans")),
    "RQ-VAE, 10 epochs": Job(
        partial(quantize, method="rq_vae", epochs=10, progress=False), sizes=(1,)
    ),
    "RQ-VAE, 2 epochs, no k-means start": Job(
        partial(quantize, method="rq_vae", epochs=2, progress=False, prevent_collapse=False)
    ),
    "Recall@20 and NDCG@20": Job(score, ("shop",)),
    "BPR ranking, 22,363 users": Job(rank, ("shop",)),
    "recsight train bpr, 1 epoch": command(
        "train bpr {0} --backbone mf --epochs 1 --no-test", "shop", sizes=(1,)
    ),
    "recsight train tiger, 1 epoch": command(
        "train tiger {0} --epochs 1 --no-test", "shop", sizes=(1,)
    ),
    "record a lookup table, 22,363 users": Job(record_lookup),
    "record TIGER": Job(record_tiger),
    "tune a budget of 151": Job(tune, ("recording.npz",)),
    "diagnose a recording": Job(diagnose, ("recording.npz",)),
    "recsight diagnose RECORDING": command("diagnose {0} --html report.html", "recording.npz"),
    "recsight diagnose SCORER": command(
        "diagnose {0}:scorer --codes {1} --histories {2} --softmax children --exclude-seen",
        *("lookup.py", "codes.csv", "log.csv"),
    ),
    "export the lessons": Job(export, ("lessons",)),
    "recsight export": command("export pack", sizes=(1,)),
}


def measure(job: Job, size: int, inputs: list[Path]) -> dict[str, float]:
    task = job.prepare(size, *inputs)
    started, before = time.perf_counter(), sum(os.times()[:4])
    task()
    seconds, processor = time.perf_counter() - started, sum(os.times()[:4]) - before
    peak = max(
        resource.getrusage(who).ru_maxrss
        for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    return {
        "seconds": round(seconds, 3),
        "cpu_seconds": round(processor, 2),
        "peak_mb": round(peak * (1 if sys.platform == "darwin" else 1024) / 1e6),
    }


def move_to(folder: str) -> None:
    """Whatever a job writes lands here, and it sees none of your data."""
    os.chdir(folder)
    os.environ["RECSIGHT_DATA"] = str(Path(folder, "data"))


def isolated(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a function in a new process and a new folder."""
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), move_to, (folder,)) as process,
    ):
        return process.submit(function, *arguments).result()


def input_file(folder: Path, name: str, size: int) -> Path:
    path = folder / f"{size}x" / name
    if not path.exists():
        draft = folder / "drafts" / name  # so that an interrupted run leaves no half-written input
        draft.parent.mkdir(parents=True, exist_ok=True)
        path.parent.mkdir(exist_ok=True)
        isolated(WRITERS[name], draft, size)
        draft.rename(path)
    return path


def keep(name: str, figures: dict[str, Any], setting: dict[str, Any]) -> None:
    """Update one row of the results. Rows from other versions or hardware are dropped."""
    before = FORMAT.read_json(RESULTS) if RESULTS.exists() else {}
    comparable = all(before.get(key) == value for key, value in setting.items())
    rows = (before["rows"] if comparable else {}) | {name: figures}
    FORMAT.write_json(RESULTS, {**setting, "rows": {job: rows[job] for job in JOBS if job in rows}})


def table(measured: dict[str, Any]) -> str:
    lines = [
        [
            name,
            *(
                by_size.get(f"{size}x", {}).get(key)
                for size in SIZES
                for key in ("seconds", "peak_mb")
            ),
        ]
        for name, by_size in measured.items()
    ]
    headers = ["job", *(f"{size}x, {unit}" for size in SIZES for unit in ("s", "MB"))]
    return tabulate(lines, headers, "github", floatfmt=".2f", intfmt=",")


@click.command(help=__doc__)
@click.argument("rows", nargs=-1)
@click.option("--inputs", type=click.Path(path_type=Path), help="Keep the generated files here.")
@click.option("--record/--no-record", default=True, help="Update results/scale.json.")
def main(rows: tuple[str, ...], inputs: Path | None, record: bool) -> None:
    names = [name for name in JOBS if any(row.lower() in name.lower() for row in rows or [""])]
    if not names:
        raise click.UsageError(f"the rows are: {'; '.join(JOBS)}")
    setting = environment()
    setting["versions"] |= {name: version(name) for name in ("pandas", "pyarrow", "scikit-learn")}
    measured: dict[str, Any] = {name: {} for name in names}
    with tempfile.TemporaryDirectory() as scratch:
        folder = (inputs or Path(scratch)).resolve()
        for name in names:
            job = JOBS[name]
            for size in job.sizes:
                files = [input_file(folder, file, size) for file in job.inputs]
                measured[name][f"{size}x"] = isolated(measure, job, size, files)
            click.echo(f"{name}: {json.dumps(measured[name])}", err=True)
            if record:
                keep(name, measured[name], setting)
    click.echo(table(measured))


if __name__ == "__main__":
    main()
