"""Time Recsight beside its peers, and record it. docs/speed.md says how to install them."""

import multiprocessing
from dataclasses import asdict
from importlib import import_module, metadata
from pathlib import Path

import click

from recsight.provenance import environment
from recsight.storage import Format
from rows import Peer, Row, table

RECORD = Format("speed record", 1)
PARTS = {  # each is the function of that name in this module of parts/
    "decoding": "tiger",
    "training": "tiger",
    "graph": "bpr",
    "sequential": "bpr",
    "mf": "bpr",
    "adar": "bpr",
    "replay": "search",
    "optimum": "search",
    "catalogue": "search",
    "explorer": "widgets",
    "tuner": "widgets",
}
LIBRARIES = ("cornac", "implicit", "lenskit", "scipy", "torch-geometric", "transformers")


def measure(part: str, path: Path) -> None:
    import torch

    try:
        rows = list(getattr(import_module(f"parts.{PARTS[part]}"), part)())
    except (ModuleNotFoundError, FileNotFoundError) as error:
        raise SystemExit(f"{part}: {error}. docs/speed.md says what to install.") from error
    installed = {package.name.lower(): package.version for package in metadata.distributions()}
    setting = environment()
    setting["versions"] |= {name: installed[name] for name in LIBRARIES if name in installed}
    setting["threads"] = torch.get_num_threads()
    RECORD.write_json(path, {**setting, "rows": [asdict(row) for row in rows]})


def recorded(path: Path) -> list[Row]:
    rows = RECORD.read_json(path)["rows"]
    return [Row(**row | {"peers": [Peer(*peer) for peer in row["peers"]]}) for row in rows]


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--show", is_flag=True, help="Print the recorded figures, and measure nothing.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=Path(__file__).parent / "results" / "speed",
    help="The folder of records, one for each part.  [default: benchmarks/results/speed]",
)
def main(parts: tuple[str, ...], show: bool, out: Path) -> None:
    """Measure these parts, or all of them. Times are wall clock, so use an idle machine."""
    rows, missing = [], []
    for part in parts or PARTS:
        path = out / f"{part}.json"
        failed = False
        if not show:
            click.echo(f"Measuring {part}", err=True)
            # In a new process, no part inherits another's thread pools or warm caches.
            process = multiprocessing.get_context("spawn").Process(None, measure, args=(part, path))
            process.start()
            process.join()
            failed = process.exitcode != 0
        if failed or not path.exists():
            missing.append(part)
        else:
            rows += recorded(path)
    if rows:
        click.echo(table(rows))
    if missing:
        raise click.ClickException(f"not measured: {', '.join(missing)}")


if __name__ == "__main__":
    main()
