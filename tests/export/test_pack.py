"""What an export holds, and what it must never hold or harm."""

import os

import nbformat
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from recsight import data
from recsight.cli import export
from recsight.cli.classroom import live, notebooks, scenes
from recsight.cli.classroom.pack import write_pack
from recsight.cli.lab import CHECKOUT_LESSONS
from recsight.data import store
from recsight.exercises import for_lesson

LESSONS = sorted(CHECKOUT_LESSONS.glob("*.ipynb"))
every_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
TITLE = "Zzyzx Invented Lavender Soap, Pack of Three"


def read(path):
    return nbformat.read(path, as_version=4)


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


def shown(source, text):
    result = new_output("execute_result", {"text/plain": text, "image/png": "AAAA"})
    return new_code_cell(source, outputs=[result])


@pytest.fixture
def lesson_of(tmp_path, monkeypatch):
    """Save these cells as the only lesson of a course that has no demos."""
    monkeypatch.setattr(scenes, "demos", list)

    def save(*cells, **metadata):
        (tmp_path / "lessons").mkdir()
        notebook = new_notebook(cells=[new_markdown_cell("# 04 · A"), *cells], metadata=metadata)
        nbformat.write(notebook, tmp_path / "lessons" / "04_a.ipynb")
        return tmp_path / "lessons"

    return save


@pytest.fixture
def titles_on_disk(tmp_path, monkeypatch):
    """A stand-in for Beauty, in which every product has one invented title."""
    monkeypatch.setenv("RECSIGHT_DATA", str(tmp_path / "data"))
    items = pd.DataFrame({"item_id": [f"{row:05}" for row in range(12_101)]})
    items = items.assign(title=TITLE, categories="Beauty > Soap")
    store.save(data.Dataset("beauty", [np.arange(5)], items))


@every_lesson
def test_a_student_copy_is_the_lesson_without_its_solution_cells(pack, path):
    lesson, student = read(path), read(pack / "student" / path.name)
    nbformat.validate(student)
    kept = [cell for cell in lesson.cells if cell not in tagged(lesson, "solution")]
    for copy, cell in zip(student.cells, kept, strict=True):
        assert copy == cell or "](../" in cell.source
        assert "](../" not in copy.source
    text = "\n".join(map(notebooks.all_text, student.cells))
    assert "exercises.solution(" not in text and "Show a solution" not in text


@every_lesson
def test_a_solved_copy_differs_only_in_holding_the_tested_solutions(pack, path):
    student, solved = (read(pack / kind / path.name) for kind in ("student", "solved"))
    nbformat.validate(solved)
    changed = [b for a, b in zip(student.cells, solved.cells, strict=True) if a != b]
    assert changed == tagged(solved, "exercise")
    exercises = for_lesson(int(path.name[:2])).by_name.values() if changed else []
    for cell, exercise in zip(changed, exercises, strict=True):
        assert exercise.solution_source in cell.source and not cell.outputs


@pytest.mark.parametrize(("kind", "status"), [("student", "not done"), ("solved", "passed")])
def test_a_copy_runs_to_the_end(pack, kind, status):
    notebook = read(next((pack / kind).glob("09_*.ipynb")))
    NotebookClient(notebook, resources={"metadata": {"path": pack / kind}}).execute()
    verdicts = [cell.outputs[0].data["text/plain"] for cell in tagged(notebook, "exercise")]
    assert {verdict.partition(": ")[2] for verdict in verdicts} == {status}


@every_lesson
def test_a_page_has_its_pictures_formulas_widgets_and_links(pack, path):
    site, cells = pack / "site", read(path).cells
    page = BeautifulSoup((site / f"{path.stem}.html").read_text(encoding="utf-8"), "html.parser")
    assert len(page.select("iframe")) == sum(bool(live.saved_headline(cell)) for cell in cells)
    assert page.select("img") and all(image["alt"] for image in page.select("img"))
    assert all(tag["src"].startswith("data:") for tag in page.select("[src]"))
    displayed = sum(cell.source.count("$$") for cell in cells if cell.cell_type == "markdown") // 2
    assert len(page.select('math[display="block"]')) == displayed
    assert not any("\\" in formula.text for formula in page.select("math"))  # an unknown command
    assert len(page.select("nav a")) == len(LESSONS) + 2
    for link in page.select("a[href]"):
        assert ":" in link["href"] or (site / link["href"].partition("#")[0]).exists()


def test_a_folder_with_anything_in_it_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine", encoding="utf-8")
    result = CliRunner().invoke(export.export, [str(tmp_path)])
    assert "is not empty" in str(result.exception)
    assert [file.read_text(encoding="utf-8") for file in tmp_path.iterdir()] == ["mine"]


def test_an_installed_copy_exports_its_packaged_lessons(lesson_of, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "PACKAGED_LESSONS", lesson_of())
    monkeypatch.chdir(tmp_path)
    CliRunner().invoke(export.export, [], catch_exceptions=False)
    assert [file.name for file in tmp_path.glob("recsight-export/student/*")] == ["04_a.ipynb"]


def test_no_title_is_exported_though_the_data_is_on_disk(lesson_of, titles_on_disk, tmp_path):
    from recsight_widgets import CodeTree

    tree = CodeTree()
    assert TITLE in tree.get_state()["_item_names"]
    lessons = lesson_of(
        shown("from recsight_widgets import CodeTree\nCodeTree()", repr(tree)),
        widgets={"saved by JupyterLab": TITLE},
    )
    assert write_pack(lessons, tmp_path / "out") == []
    texts = [file.read_text(encoding="utf-8") for file in (tmp_path / "out").rglob("*.*")]
    assert any("<iframe" in text for text in texts) and not any("Zzyzx" in text for text in texts)
    assert os.environ["RECSIGHT_DATA"] == str(tmp_path / "data")


def test_a_title_that_someone_printed_stops_the_export(lesson_of, titles_on_disk, tmp_path):
    lessons = lesson_of(shown("beauty.items.head(1)", f"0  {TITLE[:30]}..."))
    with pytest.raises(ValueError, match=r"cell 2 of 04_a\.ipynb holds an Amazon product title"):
        write_pack(lessons, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_saved_answer_is_blanked_in_the_student_copy(lesson_of, tmp_path):
    blank = 'def budget(widths):\n    """Its cost."""\n    ...\n\n\nexercises.check(budget)'
    cell = shown(blank.replace("...", "# mine\n    return 1 + sum(widths[:-1])"), "budget: passed")
    cell.metadata.tags = ["exercise"]
    write_pack(lesson_of(cell), tmp_path / "out")
    (copy,) = tagged(read(tmp_path / "out" / "student" / "04_a.ipynb"), "exercise")
    assert (copy.source, copy.outputs) == (blank, [])


@pytest.mark.parametrize("copy", ["site/04_a.html", "student/04_a.ipynb", "solved/04_a.ipynb"])
def test_a_link_to_the_manual_becomes_its_name(lesson_of, tmp_path, copy):
    write_pack(lesson_of(new_markdown_cell("See [the page](../docs/data.md).")), tmp_path / "out")
    text = (tmp_path / "out" / copy).read_text(encoding="utf-8")
    assert "See the page (docs/data.md in the repository)." in text and "../docs" not in text


def test_an_export_that_fails_halfway_writes_nothing(lesson_of, tmp_path):
    broken = new_code_cell("def budget(", metadata={"tags": ["exercise"]})
    with pytest.raises(ValueError, match="is not Python"):
        write_pack(lesson_of(broken), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_widget_that_no_longer_matches_stays_a_picture(lesson_of, tmp_path):
    cell = shown("from recsight_widgets import CodeTree\nCodeTree()", "CodeTree(something else)")
    (warning,) = write_pack(lesson_of(cell), tmp_path / "out")
    page = (tmp_path / "out" / "site" / "04_a.html").read_text(encoding="utf-8")
    assert "stays a picture" in warning and "<iframe" not in page
    assert 'alt="CodeTree(something else)"' in page


def test_a_damaged_lesson_is_named(tmp_path):
    (tmp_path / "04_a.ipynb").write_text('{"cells": [', encoding="utf-8")
    with pytest.raises(ValueError, match=r"04_a\.ipynb is not a readable notebook"):
        write_pack(tmp_path, tmp_path / "out")


def test_only_what_a_cell_needs_is_run():
    cells = [
        "import numpy as np\nmodel = train_for_an_hour()\ncounts = overwritten_later()",
        "counts = np.zeros(3)\nfor i in [0, 0, 2]:\n    np.add.at(counts, [i], 1)\ndraw(counts)",
        "%time evaluate(model)",
        "counts[1] = 5\nextra = [7]\nextra.append(8)\nprint(model, counts)",
        "total = counts.tolist() + extra\ntotal",
    ]
    assert live.last_value(cells) == [2, 5, 1, 7, 8]
