"""Run lessons on Beauty and save them in the form in which they are committed.

python tools/refresh_lessons.py          every lesson
python tools/refresh_lessons.py 04 05    lessons by number
"""

import hashlib
import re
import sys
from collections import Counter
from pathlib import Path

import click
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from recsight import data, storage

NOTEBOOKS = Path(__file__).resolve().parents[1] / "notebooks"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {
        "display_name": "Python 3 (ipykernel)",
        "language": "python",
        "name": "python3",
    },
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
PROGRESS_BAR = re.compile(r"\d+%\||\[\d+:\d\d[<,]")


def execute(notebook: NotebookNode) -> None:
    NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=1800,
        store_widget_state=False,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": NOTEBOOKS}},
    ).execute()


def tidy(notebook: NotebookNode) -> list[str]:
    """Remove whatever belongs to one run or one machine. Return the warnings that were removed."""
    notebook.metadata = nbformat.from_dict(METADATA)
    notebook.nbformat_minor = 5  # the first with cell ids
    warnings: list[str] = []
    repeats: Counter[str] = Counter()
    for cell in notebook.cells:
        # An id that follows from the text survives any round trip, so diffs stay small.
        repeats[cell.source] += 1
        cell.id = hashlib.sha256(f"{repeats[cell.source]} {cell.source}".encode()).hexdigest()[:8]
        tags = cell.metadata.get("tags")
        cell.metadata = nbformat.from_dict({"tags": tags} if tags else {})
        if cell.cell_type == "code":
            errors = [output.text for output in cell.outputs if output.get("name") == "stderr"]
            warnings += [text for text in errors if not PROGRESS_BAR.search(text)]
            cell.outputs = [output for output in cell.outputs if is_worth_saving(output)]
            for output in cell.outputs:
                output.get("data", {}).pop(WIDGET_VIEW, None)
    return warnings


def is_worth_saving(output: NotebookNode) -> bool:
    if output.get("name") == "stderr":
        return False
    bundle = output.get("data", {})
    return not (WIDGET_VIEW in bundle and PROGRESS_BAR.search(bundle.get("text/plain", "")))


def find(number: int) -> Path:
    for path in NOTEBOOKS.glob(f"{number:02}_*.ipynb"):
        return path
    raise click.BadParameter(f"there is no lesson {number:02} in {NOTEBOOKS}")


@click.command(help=__doc__)
@click.argument("numbers", nargs=-1, type=int)
def main(numbers: tuple[int, ...]) -> None:
    paths = [find(number) for number in numbers] or sorted(NOTEBOOKS.glob("*.ipynb"))
    try:
        data.load("beauty")
    except (OSError, ValueError) as error:
        raise click.ClickException(f"lessons are saved from a run on Beauty: {error}") from error
    for path in paths:
        notebook = nbformat.read(path, as_version=4)
        try:
            execute(notebook)
        except CellExecutionError as error:
            sys.exit(f"{error}\n{path.name} failed, and was left as it was.")
        for warning in tidy(notebook):
            click.echo(f"{path.name} shows its readers a warning:\n{warning}", err=True)
        with storage.replacing(path) as scratch:
            scratch.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
        click.echo(f"{path.name}: {path.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
