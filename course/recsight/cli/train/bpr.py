"""`recsight train bpr`."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click


@click.command()
@click.argument("source", metavar="DATA")
@click.option(
    "--backbone",
    default="lightgcn",
    help="mf, lightgcn, ngcf, dns, mixgcf, ahns, gru4rec, sasrec or cl4srec.",
)
@click.option("--sampler", help="uniform, dns, mixgcf or ahns, in place of the backbone's own.")
@click.option(
    "--synthetic",
    help="An extra negative: ADAR with the step rule adaptive, random, fixed or mixed, or a "
    "control: noise, noised-positive or interpolation.",
)
@click.option("--strength", type=float, help="Lambda, the extra negative's weight, in 0..1.")
@click.option("--epochs", type=int, help="The most to train; validation may stop it sooner.")
@click.option("--seed", default=0)
@click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="NAME=VALUE",
    help="Any other setting, such as learning_rate=0.003. May be repeated.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Folder for the model and result.json.  [default: runs/DATA-BACKBONE-SYNTHETIC-SEED, "
    "followed by each changed setting]",
)
@click.option("--test/--no-test", default=True, help="Score the test rows. Don't while tuning.")
@click.option("--device", help="cpu or cuda.  [default: the GPU if there is one]")
def bpr(
    source: str,
    backbone: str,
    assignments: tuple[str, ...],
    out: Path | None,
    test: bool,
    device: str | None,
    **options: Any,
) -> None:
    """Train a BPR recommender on DATA: a data set's name, or a file of interactions.

    Run the same command again to resume an interrupted run.
    """
    changes = {name: value for name, value in options.items() if value is not None}
    changes |= dict(map(_parse, assignments))

    from recsight import data
    from recsight.bpr import preset, train
    from recsight.bpr.results import RESULT_FORMAT, summarise

    config = preset(backbone, source, **changes)
    dataset = data.resolve(source)
    named = sorted(changes.keys() - {"encoder", "sampler", "synthetic", "seed"})
    parts = [dataset.name, config.backbone, config.synthetic, config.seed]
    parts += [f"{name}={getattr(config, name)}" for name in named]
    out = out or Path("runs", "-".join(map(str, parts)))
    model = train(dataset, config, folder=out, device=device)
    splits = ("validation", "test") if test else ("validation",)
    result = summarise(model, splits)
    RESULT_FORMAT.write_json(out / "result.json", result)

    click.echo(f"{config.backbone} on {dataset.name} ({result['protocol']})")
    click.echo(f"Kept epoch {result['best_epoch']} of {result['epochs']}")
    for split in splits:
        figures = [f"{name} {value:.2%}" for name, value in result[split].items() if "@" in name]
        click.echo(f"{split}, {result[split]['users']:,} users: {', '.join(figures)}")
    click.echo(f"Saved in {out}")


def _parse(assignment: str) -> tuple[str, Any]:
    name, equals, text = assignment.partition("=")
    name = name.strip().replace("-", "_")
    if not equals or name in ("backbone", "dataset"):
        raise ValueError(f"--set takes a setting's NAME=VALUE, not {assignment!r}")
    for number in (int, float):
        with suppress(ValueError):
            return name, number(text)
    return name, text.strip()
