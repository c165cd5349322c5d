"""`recsight lab`: open the lessons in JupyterLab."""

import os
import shutil
import sysconfig
from pathlib import Path

import click

FIRST_LESSON = "00_start_here.ipynb"
PACKAGE = Path(__file__).resolve().parents[1]
SETTINGS = PACKAGE / "cli" / "lab_settings"  # no news prompt and no update check, for this run
PACKAGED_LESSONS = PACKAGE / "notebooks"
CHECKOUT_LESSONS = PACKAGE.parents[1] / "notebooks"


@click.command()
@click.argument(
    "folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path)
)
@click.option("--offline", is_flag=True, help="Don't try to download Amazon Beauty.")
@click.option("--no-browser", is_flag=True, help="Print the address instead of opening it.")
@click.option("--port", type=click.IntRange(1, 65535), help="The port to serve on.")
@click.option("--allow-root", is_flag=True, help="Let JupyterLab run as root, as in a container.")
def lab(
    folder: Path | None, offline: bool, no_browser: bool, port: int | None, allow_root: bool
) -> None:
    """Open the lessons in JupyterLab.

    Lessons that DIR lacks are copied there, and your edits are never overwritten. Without DIR, a
    checkout opens its own notebooks, and an installed copy uses ./recsight-lessons.
    """
    from jupyterlab.labapp import LabApp

    from recsight import data

    if PACKAGED_LESSONS.is_dir():
        folder = copy_lessons(PACKAGED_LESSONS, folder or Path("recsight-lessons"))
    else:
        folder = copy_lessons(CHECKOUT_LESSONS, folder) if folder else CHECKOUT_LESSONS
    if not offline:
        fetch_beauty()
    # Kernels start in the lessons' folder, where a relative path would mean another place.
    os.environ["RECSIGHT_DATA"] = str(data.folder().resolve())
    # So that `recsight` works in JupyterLab's terminal, though nobody activated the environment.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    arguments = [
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
        f"--LabApp.app_settings_dir={SETTINGS}",
    ]
    if no_browser:
        arguments.append("--no-browser")
    if allow_root:
        arguments.append("--allow-root")
    if port:
        arguments.append(f"--port={port}")
    LabApp.launch_instance(arguments)


def copy_lessons(source: Path, folder: Path) -> Path:
    """Copy the files that `folder` lacks, and leave the rest alone."""
    from recsight.storage import replacing

    copied = kept = 0
    for file in sorted(source.rglob("*")):
        relative = file.relative_to(source)
        if file.is_dir() or any(part.startswith((".", "__")) for part in relative.parts):
            continue
        if (folder / relative).exists():
            kept += 1
        else:
            with replacing(folder / relative) as scratch:
                shutil.copyfile(file, scratch)
            copied += 1
    click.echo(f"Lessons are in {folder.resolve()}: {copied} copied, {kept} left as they were.")
    return folder


def fetch_beauty() -> None:
    """The lessons run without it, so no failure here may stop them from opening."""
    from recsight.data import sources, store

    if store.available("beauty"):
        return
    try:
        store.destination("beauty")
        click.echo("Fetching Amazon Beauty, once. Ctrl+C or --offline skips this.")
        dataset = sources.download("beauty")
        click.echo(f"{dataset}, saved in {store.save(dataset)}")
    except (ValueError, OSError, KeyboardInterrupt) as error:
        click.echo(f"{error}\nCarrying on without it: lessons will use the practice shop.")
