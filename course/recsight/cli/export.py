"""`recsight export`: the lessons as an offline site, projector demos and two sets of notebooks."""

from pathlib import Path

import click

from recsight.cli.lab import CHECKOUT_LESSONS, PACKAGED_LESSONS


@click.command()
@click.argument(
    "folder",
    metavar="[DIR]",
    default="recsight-export",
    type=click.Path(file_okay=False, path_type=Path),
)
def export(folder: Path) -> None:
    """Write an offline site with demos, and student and solved notebooks.

    DIR (by default ./recsight-export) must be new or empty, so nothing of yours is overwritten.
    """
    from recsight.cli.classroom.pack import write_pack

    lessons = PACKAGED_LESSONS if PACKAGED_LESSONS.is_dir() else CHECKOUT_LESSONS
    for warning in write_pack(lessons, folder):
        click.echo(f"Warning: {warning}", err=True)
    click.echo(f"Site and demos:    {(folder / 'site' / 'index.html').resolve().as_uri()}")
    click.echo(f"Student notebooks: {(folder / 'student').resolve()}")
    click.echo(f"Solved notebooks:  {(folder / 'solved').resolve()}")
