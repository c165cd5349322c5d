import runpy
from pathlib import Path

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

TOOL = runpy.run_path(str(Path(__file__).resolve().parents[2] / "tools" / "refresh_lessons.py"))
VIEW = {"application/vnd.jupyter.widget-view+json": {"model_id": "1"}}


def test_pictures_and_printing_stay_while_views_bars_and_warnings_go():
    outputs = [
        new_output("display_data", {**VIEW, "text/plain": "  0%|   | 0/9 [00:00<?, ?it/s]"}),
        new_output("stream", name="stderr", text="Epoch:  50%|#  | 1/2 [00:01<00:01]"),
        new_output("stream", name="stderr", text="UserWarning: mend me"),
        new_output("stream", name="stdout", text="done"),
        new_output("display_data", {**VIEW, "text/plain": "A beam", "image/png": "AAAA"}),
    ]
    cell = new_code_cell("go()", outputs=outputs, metadata={"tags": ["exercise"], "scrolled": True})
    notebook = new_notebook(cells=[cell], metadata={"widgets": {}})
    assert TOOL["tidy"](notebook) == ["UserWarning: mend me"]
    printed, widget = notebook.cells[0].outputs
    assert printed.text == "done"
    assert set(widget.data) == {"text/plain", "image/png"}
    assert notebook.cells[0].metadata == {"tags": ["exercise"]}
    assert "widgets" not in notebook.metadata


def test_cell_ids_are_distinct_and_survive_an_insertion():
    def ids(*texts):
        notebook = new_notebook(cells=[new_markdown_cell(text) for text in texts])
        TOOL["tidy"](notebook)
        return [cell.id for cell in notebook.cells]

    assert len(set(ids("a", "b", "a"))) == 3
    assert ids("new", "a", "b", "a")[1:] == ids("a", "b", "a")
