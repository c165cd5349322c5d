"""What both reproductions end with: tables on disk, and verdicts on the screen."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    import pandas as pd


def report(tables: Mapping[str, "pd.DataFrame"], folder: Path) -> None:
    from recsight.experiments.export import export_table

    for name, table in tables.items():
        export_table(table, folder / name)
    for number, (claim, published, ours, _, passed, verdict) in tables["claims"].iterrows():
        click.secho(f"{number}. {claim}: {verdict}", bold=True)
        click.echo(f"   published: {published}")
        if ours:
            click.echo(f"   ours:      {ours}\n   checks:    {passed} pass")
    click.echo(f"\nTables are in {folder}, as CSV, Markdown and LaTeX.")
