"""`recsight train`: one subcommand per kind of model."""

import importlib
import pkgutil

import click


@click.group()
def train() -> None:
    """Train a model and report its accuracy."""


for module in pkgutil.iter_modules(__path__):
    train.add_command(getattr(importlib.import_module(f"{__name__}.{module.name}"), module.name))
