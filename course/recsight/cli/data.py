"""`recsight data`: download, prepare and list data sets."""

from pathlib import Path
from typing import Any

import click

FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("name", required=False)
@click.argument("file", required=False, type=FILE)
@click.argument("items", required=False, type=FILE)
@click.option("--user", metavar="COLUMN", help="The user column: a name, or a number from 1.")
@click.option("--item", metavar="COLUMN", help="The item column.")
@click.option("--time", metavar="COLUMN", help="The time column, or 'none' for the file's order.")
@click.option("--time-format", metavar="FORMAT", help="How dates are written, as in %d/%m/%Y.")
@click.option("--items-id", metavar="COLUMN", help="The id column of ITEMS.")
@click.option("--title", metavar="COLUMN", help="The column that describes each item.")
@click.option("--k-core", type=click.IntRange(1), help="Keep users and items with this many rows.")
@click.option("--replace", is_flag=True, help="Overwrite a data set of the same name.")
def data(
    name: str | None, file: Path | None, items: Path | None, replace: bool, **options: Any
) -> None:
    """Download or prepare a data set, or list those on disk.

    FILE holds interactions, and ITEMS holds item text: CSV, TSV, Parquet, RecBole, S3-Rec or raw
    Amazon files, gzipped or not.

    \b
    recsight data                  list what is ready
    recsight data beauty           download beauty, sports or toys
    recsight data shop clicks.csv products.csv --k-core 5
    """
    from recsight.data import read, sources, store

    options = {option: value for option, value in options.items() if value is not None}
    if options and file is None:
        raise ValueError(f"--{next(iter(options)).replace('_', '-')} needs a FILE to read")
    if name is None:
        click.echo(f"Data folder: {store.folder()}")
        for ready in store.names():
            click.echo(f"  {store.load(ready)}")
        for absent in sorted(set(store.HOW_TO_GET) - set(store.names())):
            click.echo(f"  {absent}: not here. {store.HOW_TO_GET[absent]}.")
    elif file is None and store.available(name) and not replace:
        click.echo(f"{store.load(name)}, ready to use")
    elif file is None and Path(name).is_file():
        raise ValueError(f"give the data set a name first, as in `recsight data my-shop {name}`")
    else:
        store.destination(name, replace)  # refuse before the slow part
        if file is None:
            dataset = sources.download(name)
        else:
            dataset = read(file, items, name=name, **options)
            try:
                dataset = sources.checked(dataset)
            except ValueError as error:
                raise ValueError(f"{file}: {error}. Choose another name") from error
        click.echo(f"{dataset}, saved in {store.save(dataset, replace)}")
