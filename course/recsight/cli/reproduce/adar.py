"""`recsight reproduce adar`"""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from recsight.cli.reproduce.report import report
from recsight.experiments.adar import design


def _only(name: str, choices: Sequence[object]) -> Callable[[Any], Any]:
    text = f"Only this {name}. May be repeated."
    return click.option(f"--{name}", multiple=True, type=click.Choice(choices), help=text)


@click.command()
@_only("study", design.STUDIES)
@_only("dataset", design.DATASETS)
@_only("backbone", design.BACKBONES)
@_only("variant", design.VARIANTS)
@_only("seed", design.SEEDS)
@click.option("--from-shipped", is_flag=True, help="Take the shipped results, and run the rest.")
@click.option("--no-train", is_flag=True, help="Only estimate the time, and write the tables.")
@click.option("--workers", type=click.IntRange(1), help="Processes.  [default: one per core]")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=Path("runs", "adar"),
    help="Where results, models and tables go.",
)
def adar(
    study: tuple[str, ...],
    from_shipped: bool,
    no_train: bool,
    workers: int | None,
    out: Path,
    **wanted: tuple[str | int, ...],
) -> None:
    """ADAR's tables, and controls with no diffusion model. Run it again to resume.

    A row that needs a lambda brings in the trials on Beauty that choose it.
    """
    from joblib import cpu_count

    from recsight.experiments.adar.cost import cpu_seconds
    from recsight.experiments.adar.plan import plan
    from recsight.experiments.adar.tables import tables
    from recsight.experiments.runner import perform_all
    from recsight.experiments.runs import read_results

    cells = design.select(study or design.STUDIES, **wanted)
    if not wanted["dataset"]:
        cells = _on_disk(cells)
    runs, results, workers = plan(cells, out), out / "results", workers or cpu_count()
    if from_shipped:
        _copy_shipped(results)

    waiting = [run for run in runs if not run.is_finished(results)]
    minutes = cpu_seconds(waiting) / 60 / min(workers, len(waiting) or 1)
    click.echo(
        f"{len(waiting)} of {len(runs)} runs are left: about {minutes:,.0f} min on {workers} "
        "cores like those behind the shipped results."
    )
    if not no_train:
        perform_all(runs, results, workers)
    report(tables(read_results(results), read_results(results / "trials")), out / "tables")


def _on_disk(cells: list[design.Cell]) -> list[design.Cell]:
    from recsight import data

    missing = [name for name in design.DATASETS if not data.available(name)]
    for name in missing:
        if any(cell.dataset == name for cell in cells):
            click.echo(f"Leaving out {name}: its rows are not on disk (`recsight data`).", err=True)
    return [cell for cell in cells if cell.dataset not in missing]


def _copy_shipped(results: Path) -> None:
    """A result of your own is never replaced."""
    from recsight.pretrained.files import RESULTS
    from recsight.storage import replacing

    for path in (RESULTS / "adar").rglob("*.json"):
        copy = results / path.relative_to(RESULTS / "adar")
        if not copy.exists():
            with replacing(copy) as scratch:
                shutil.copyfile(path, scratch)
