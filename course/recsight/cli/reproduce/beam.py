"""`recsight reproduce beam`"""

from pathlib import Path

import click

from recsight.cli.reproduce.report import report


@click.command()
@click.option("--retrain", is_flag=True, help="Train the models from the rows, on the shipped IDs.")
@click.option(
    "--dataset",
    "datasets",
    multiple=True,
    type=click.Choice(["beauty", "sports", "toys"]),
    help="Only this data set. May be repeated.",
)
@click.option(
    "--study",
    "studies",
    multiple=True,
    type=click.Choice(["replay", "decoding", "long-outputs", "timing"]),
    help="Only this study. May be repeated.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where results and tables go.  [default: runs/beam, or runs/beam-retrained]",
)
def beam(
    retrain: bool, datasets: tuple[str, ...], studies: tuple[str, ...], out: Path | None
) -> None:
    """The twelve claims of the beam-search paper. Run it again to resume."""
    from recsight import data, pretrained
    from recsight.experiments.beam import tables
    from recsight.experiments.beam.models import train_setting
    from recsight.experiments.beam.plan import plan
    from recsight.experiments.runner import perform_all
    from recsight.experiments.runs import read_results
    from recsight.pretrained.files import ROOT

    out = out or Path("runs", "beam-retrained" if retrain else "beam")
    datasets = datasets or pretrained.DATASETS
    settings = [s for s in (*pretrained.SETTINGS, pretrained.EARLY) if s[0] in datasets]
    for name in datasets:
        if retrain:
            data.load(name)  # a missing data set should fail now, not after an hour
        elif not data.available(name):
            click.echo(
                f"The {name} rows are not on disk, so only its shipped recordings are replayed. "
                f"`recsight data {name}` fetches them.",
                err=True,
            )

    models = out / "models" if retrain else ROOT
    for setting in settings:
        if retrain and setting != pretrained.EARLY:
            train_setting(models, *setting, pretrained.catalog(*setting).codes)
    runs = [run for setting in settings for run in plan(models, setting)]
    perform_all([r for r in runs if not studies or r.labels["study"] in studies], out / "results")

    report(tables(read_results(out / "results")), out / "tables")
