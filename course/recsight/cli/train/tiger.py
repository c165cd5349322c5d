"""`recsight train tiger`"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from recsight.arrays import Ints
    from recsight.data import Dataset


@click.command()
@click.argument("source", metavar="[DATA]", default="beauty")
@click.option("--tokenizer", type=click.Choice(["rq-kmeans", "rq-vae"]), default="rq-kmeans")
@click.option(
    "--vectors",
    type=click.Choice(["tfidf", "sentence", "clicks"]),
    help="Make new IDs from these.  [default: the shipped IDs, else tfidf, else clicks]",
)
@click.option("--epochs", type=int, help="Passes over the training rows.")
@click.option("--width", type=int, help="The length of the model's vectors.")
@click.option("--dropout", type=float)
@click.option("--learning-rate", type=float, help="At its peak.")
@click.option("--seed", type=int)
@click.option("--device", help="cpu or cuda.  [default: a GPU if there is one]")
@click.option(
    "--test/--no-test", default=True, help="Score the test users. Leave it off while you tune."
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The run's folder.  [default: runs/tiger-DATA-TOKENIZER]",
)
def tiger(
    source: str,
    tokenizer: str,
    vectors: str | None,
    device: str | None,
    test: bool,
    out: Path | None,
    **settings: Any,
) -> None:
    """Train TIGER on a data set's name or a file of clicks. Run it again to resume."""
    from recsight import data
    from recsight.plots.training import loss_curve
    from recsight.storage import replacing
    from recsight.tiger import Tiger, TigerConfig, evaluate, train

    config = TigerConfig(**{name: value for name, value in settings.items() if value is not None})
    dataset = data.resolve(source)
    folder = out or Path("runs", f"tiger-{dataset.name}-{tokenizer}")

    def draw_curve(model: Tiger) -> None:
        with replacing(folder / "loss.png") as scratch:
            loss_curve(model.history, config.epochs).figure.savefig(scratch, dpi=150)

    click.echo(dataset)
    codes = _semantic_ids(dataset, tokenizer, vectors)
    model = train(dataset, codes, config, folder=folder, device=device, on_epoch=draw_curve)
    click.echo(f"The model and its loss curve are in {folder}")
    click.echo("Leave-one-out, whole catalogue, seen items left in, beam width 50:")
    for split in ("validation", "test") if test else ("validation",):
        figures = evaluate(model, dataset, split)
        users = figures.pop("users")
        shown = "  ".join(f"{name} {value:.4f}" for name, value in figures.items())
        click.echo(f"  {split:<10}  {shown}  ({users:,} users)")


def _semantic_ids(dataset: "Dataset", tokenizer: str, vectors: str | None) -> "Ints":
    from recsight import pretrained
    from recsight.pretrained.models import shipped_dataset
    from recsight.semantic_ids import collisions, item_vectors, quantize

    if vectors is None and (name := shipped_dataset(dataset.item_hash)):
        click.echo(f"Using the shipped {tokenizer} IDs of {name}")
        return pretrained.catalog(name, tokenizer).codes
    quantization = quantize(item_vectors(dataset, vectors), tokenizer)
    click.echo(quantization.usage().round(2).to_string())
    click.echo(
        f"{collisions(quantization.codes).sharing:,} items share a code before the last token"
    )
    return quantization.semantic_ids()
