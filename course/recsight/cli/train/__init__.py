"""`recsight train`: one subcommand per kind of model."""

import click

from recsight.cli.train import bpr, tiger


@click.group(commands=[tiger.tiger, bpr.bpr])
def train() -> None:
    """Train a model and report its accuracy."""
