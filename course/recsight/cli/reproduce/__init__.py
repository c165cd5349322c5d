"""`recsight reproduce`: one subcommand per paper."""

import click

from recsight.cli.reproduce.beam import beam


@click.group(commands=[beam])
def reproduce() -> None:
    """Measure a paper's claims again, and write the tables."""
