"""`recsight reproduce`: one subcommand per paper."""

import click

from recsight.cli.reproduce.adar import adar
from recsight.cli.reproduce.beam import beam


@click.group(commands=[beam, adar])
def reproduce() -> None:
    """Measure a paper's claims again, and write the tables."""
