"""The teacher's pack: which files it holds, and the checks made before any is written."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbformat

from recsight import data
from recsight.cli.classroom import live, notebooks, pages, scenes
from recsight.cli.classroom.notebooks import Lesson

AMAZON = ("beauty", "sports", "toys")
# Tables cut long titles short, so their openings are what we look for. Much shorter ones, such as
# "Hair Conditioner", are also ordinary words.
TITLE_OPENING = 24


def write_pack(source: Path, folder: Path) -> list[str]:
    """Export the notebooks in `source` to a new or empty folder. Return any warnings."""
    if folder.exists() and any(folder.iterdir()):
        raise ValueError(f"{folder} is not empty, and export overwrites nothing: name a new folder")
    lessons = [notebooks.read(path) for path in sorted(source.glob("[0-9][0-9]_*.ipynb"))]
    if not lessons:
        raise ValueError(f"there are no lessons in {source}")
    refuse_product_titles(lessons)

    # Drafted elsewhere, so that a failure leaves nothing behind and no page stays in memory.
    with tempfile.TemporaryDirectory() as draft, without_data():
        warnings = _write_files(lessons, Path(draft))
        for part in Path(draft).iterdir():
            shutil.copytree(part, folder / part.name)
    return warnings


def _write_files(lessons: list[Lesson], folder: Path) -> list[str]:
    def write(name: str, text: str) -> None:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", newline="\n")

    demos = scenes.demos()
    write("site/index.html", pages.index(lessons, demos))
    for demo in demos:
        write(f"site/demos/{demo.name}.html", pages.demo(demo))
    warnings: list[str] = []
    for lesson in lessons:
        widgets, failures = live.widgets(lesson)
        warnings += failures
        write(f"site/{lesson.name}.html", pages.lesson(lesson, lessons, widgets))
        write(f"student/{lesson.name}.ipynb", nbformat.writes(notebooks.student(lesson)))
        write(f"solved/{lesson.name}.ipynb", nbformat.writes(notebooks.solved(lesson)))
        for widget in widgets.values():
            widget.close()  # ipywidgets keeps hold of every open one
    return warnings


@contextmanager
def without_data() -> Iterator[None]:
    """Hide the data folder, so that no code which runs for an export can read a product title."""
    before = os.environ.get("RECSIGHT_DATA")
    with tempfile.TemporaryDirectory() as empty:
        os.environ["RECSIGHT_DATA"] = empty
        try:
            yield
        finally:
            del os.environ["RECSIGHT_DATA"]
            if before is not None:
                os.environ["RECSIGHT_DATA"] = before


def refuse_product_titles(lessons: list[Lesson]) -> None:
    """The lessons print no titles, but someone may have done so in a checkout and saved it."""
    openings = {
        title[:TITLE_OPENING]
        for name in filter(data.available, AMAZON)
        for title in data.load(name).items["title"].dropna()
    }
    for lesson in lessons:
        for number, cell in enumerate(lesson.notebook.cells, 1):
            text = notebooks.all_text(cell)
            starts = range(len(text) - TITLE_OPENING + 1)
            if not openings.isdisjoint(text[at : at + TITLE_OPENING] for at in starts):
                raise ValueError(
                    f"cell {number} of {lesson.name}.ipynb holds an Amazon product title, which "
                    "may not be passed on: remove it, save the notebook and export again"
                )
