"""The lessons as a reader meets them in JupyterLab."""

from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

NOTEBOOKS = Path(__file__).resolve().parents[2] / "notebooks"
FIGURES = ".jp-RenderedImage img, .js-plotly-plot"


def expect_pictures_and_no_error(page, path):
    cells = nbformat.read(path, as_version=4).cells
    bundles = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    saved = sum("image/png" in bundle or "image/jpeg" in bundle for bundle in bundles)

    expect(page.locator(FIGURES)).to_have_count(saved, timeout=60_000)
    expect(page.get_by_text("model not found")).to_have_count(0)
    expect(page.locator("mjx-merror")).to_have_count(0)


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_an_unrun_untrusted_lesson_shows_its_pictures_and_no_error(lab, path):
    expect_pictures_and_no_error(lab.open(path).page, path)


def test_trusting_an_unrun_lesson_breaks_nothing(lab):
    path = NOTEBOOKS / "05_where_the_beam_loses.ipynb"  # has a widget and a plotly figure
    page = lab.open(path).page
    page.evaluate("void jupyterapp.commands.execute('notebook:trust')")  # waits on its dialog
    page.locator(".jp-Dialog .jp-mod-accept").click()
    page.wait_for_function(
        "[...jupyterapp.shell.currentWidget.model.cells].every((cell) => cell.trusted)"
    )
    expect_pictures_and_no_error(page, path)


def test_after_run_all_the_first_widget_moves_and_a_solution_unfolds(lab):
    notebook = lab.open(NOTEBOOKS / "04_beam_search.ipynb").run_all()
    toy, real = notebook.widget(0), notebook.widget(1)
    real_before = real.inner_text()
    for step in (1, 2):
        with notebook.changes(toy):
            toy.get_by_role("slider", name=f"Width of step {step}").press("ArrowDown")
    notebook.expect("toy.widths, toy.outcome.search_recall", ((3, 3, 3), 1.0))
    assert real.inner_text() == real_before

    solution = notebook.page.locator("details", has_text="Show a solution").first
    expect(solution.locator("code")).to_be_hidden()
    solution.locator("summary").click()
    expect(solution.locator("code")).to_be_visible()
