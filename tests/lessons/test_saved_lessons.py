"""Rules that every saved notebook keeps. docs/writing-lessons.md explains them."""

import json
import re
import statistics

import nbformat
import pytest

from recsight import data

LINK = re.compile(r"\]\(([^)\s]+)\)")
AMAZON_ID = re.compile(r"\bB0[0-9A-Z]{8}\b")
MACHINE_PATH = re.compile(r"/(home|Users|root|tmp|work|var|opt|usr)/|\b[A-Z]:\\\\\w|site-packages")


def outputs(code_cells):
    return [output for cell in code_cells for output in cell.outputs]


def readable_text(lesson):
    """Everything in the notebook but its encoded images."""
    text = json.dumps(lesson, ensure_ascii=False)
    return re.sub(r'"image/(png|jpeg)": "[^"]*"', "", text)


def test_is_valid_and_small_enough_for_github(lesson, lesson_path):
    nbformat.validate(lesson)
    assert lesson_path.stat().st_size < 1_000_000


def test_holds_no_widget_state_or_other_leftovers(lesson):
    assert set(lesson.metadata) == {"kernelspec", "language_info"}
    assert all(set(cell.metadata) <= {"tags"} for cell in lesson.cells)
    assert "application/vnd.jupyter.widget" not in readable_text(lesson)


def test_was_saved_from_one_clean_run(code_cells):
    # nbval passes over cells that have no execution count.
    assert [cell.execution_count for cell in code_cells] == list(range(1, len(code_cells) + 1))
    for output in outputs(code_cells):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"
        assert "%|" not in output.get("data", {}).get("text/plain", "")


def test_shows_described_pictures_before_it_is_run(code_cells):
    bundles = [output.data for output in outputs(code_cells) if "data" in output]
    pictures = [bundle for bundle in bundles if {"image/png", "image/jpeg"} & set(bundle)]
    assert len(pictures) >= 2
    for bundle in pictures:
        description = bundle["text/plain"]
        assert len(description) >= 30 and not description.startswith("<Figure"), description
    for bundle in bundles:
        assert " at 0x" not in bundle["text/plain"]
        assert not re.match(r"[HV]Box\(|interactive\(", bundle["text/plain"]) or bundle in pictures
        if "application/vnd.plotly.v1+json" in bundle:
            assert "image/jpeg" in bundle


def test_code_cells_are_short(code_cells):
    lengths = [len(cell.source.splitlines()) for cell in code_cells]
    assert statistics.median(lengths) <= 8
    assert 1 <= min(lengths) <= max(lengths) <= 35


def test_most_cells_are_compared_and_the_rest_assert(code_cells):
    for cell in code_cells:
        assert set(cell.metadata.get("tags", [])) <= {"exercise", "solution", "nbval-ignore-output"}
        assert "NBVAL_" not in cell.source
    varying = [c for c in code_cells if "nbval-ignore-output" in c.metadata.get("tags", [])]
    assert len(varying) <= len(code_cells) / 3
    for cell in varying:
        assert re.search(r"^\s*assert ", cell.source, re.MULTILINE), cell.source


def test_names_no_machine_path_or_amazon_id(lesson):
    text = readable_text(lesson)
    assert MACHINE_PATH.search(text) is None
    assert AMAZON_ID.search(text) is None


@pytest.fixture(scope="module")
def beauty_items():
    dataset = data.for_lessons()
    if dataset.name != "beauty":
        pytest.skip("Beauty's titles are not on this machine")
    return dataset.items


def test_holds_no_beauty_title_or_id(lesson, beauty_items):
    text = readable_text(lesson)
    assert not set(re.findall(r"\w+", text)) & set(beauty_items["item_id"])
    # Tables and labels shorten titles, so look for their beginnings.
    beginnings = {title[:30] for title in beauty_items["title"] if len(title) >= 30}
    assert not beginnings & {text[start : start + 30] for start in range(len(text))}


def test_opens_with_its_number_and_title(lesson, lesson_path):
    assert lesson.cells[0].source.startswith(f"# {lesson_path.name[:2]} · ")


def test_links_resolve(lesson, lesson_path):
    prose = "\n".join(cell.source for cell in lesson.cells if cell.cell_type == "markdown")
    targets = [target.partition("#")[0] for target in LINK.findall(prose) if "://" not in target]
    assert [target for target in targets if not (lesson_path.parent / target).exists()] == []


def test_ends_with_links_to_its_neighbours(lesson, lesson_path):
    names = sorted(path.name for path in lesson_path.parent.glob("*.ipynb"))
    place = names.index(lesson_path.name)
    neighbours = {*names[max(place - 1, 0) : place], *names[place + 1 : place + 2]}
    assert neighbours <= set(LINK.findall(lesson.cells[-1].source))
