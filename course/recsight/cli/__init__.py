"""The `recsight` command. Each command imports its libraries late, so that `--help` is instant."""

import importlib
import pkgutil
import sys

import click


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="recsight")
def recsight() -> None:
    """A course on beam search and negative sampling in recommenders."""


def main() -> None:
    for module in pkgutil.iter_modules(__path__):
        if command := getattr(
            importlib.import_module(f"{__name__}.{module.name}"), module.name, None
        ):
            recsight.add_command(command)
    try:
        recsight()
    except (ValueError, OSError, FloatingPointError) as error:
        sys.exit(f"Error: {error}")
