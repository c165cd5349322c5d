"""The `recsight` command. Each command imports its libraries late, so that `--help` is instant."""

import sys

import click

from recsight.cli import data, diagnose, doctor, export, lab, reproduce, train


@click.group(
    commands=[
        lab.lab,
        doctor.doctor,
        data.data,
        train.train,
        diagnose.diagnose,
        reproduce.reproduce,
        export.export,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="recsight")
def recsight() -> None:
    """A course on beam search and negative sampling in recommenders."""


def main() -> None:
    try:
        recsight()
    except (ValueError, OSError, FloatingPointError) as error:
        sys.exit(f"Error: {error}")
