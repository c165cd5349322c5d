"""A saved lesson, and its student and solved copies."""

import ast
import copy
import re
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from recsight.cli.classroom.markup import whereabouts
from recsight.exercises import for_lesson

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
OUTWARD_LINK = re.compile(r"(?<!!)\[([^][]+)\]\((\.\./[^()\s]+)\)")  # as in [words](../docs/x.md)


@dataclass(frozen=True)
class Lesson:
    name: str  # as in "04_beam_search"
    notebook: NotebookNode

    @property
    def title(self) -> str:
        heading = re.match(r"# (.+)", self._opening)
        return heading[1] if heading else self.name

    @property
    def question(self) -> str:
        """The bold paragraph that opens the lesson, as Markdown."""
        bold = re.search(r"^\*\*(.+?)\*\*$", self._opening, re.MULTILINE | re.DOTALL)
        return bold[1] if bold else ""

    @property
    def _opening(self) -> str:
        return self.notebook.cells[0].source if self.notebook.cells else ""


def read(path: Path) -> Lesson:
    """The lesson, without what a run in JupyterLab may have left: widget state holds titles."""
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a readable notebook") from error
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
            for output in cell.outputs:
                output.get("data", {}).pop(WIDGET_VIEW, None)
    return Lesson(path.stem, notebook)


def all_text(cell: NotebookNode) -> str:
    """A cell's source and outputs, apart from pictures."""
    parts = [cell.source]
    for output in cell.get("outputs", []):
        parts += [output.get("text", ""), *output.get("traceback", [])]
        bundle = output.get("data", {})
        parts += [str(bundle[kind]) for kind in bundle if not kind.startswith("image/")]
    return "\n".join(parts)


def student(lesson: Lesson) -> NotebookNode:
    """No solution cells, and every exercise blank, even one that was answered and saved."""
    notebook = _handout(lesson)
    for cell in _tagged(notebook, "exercise"):
        function = _exercise(cell, lesson)
        first = function.body[0]
        opening_ends = first.end_lineno if ast.get_docstring(function) else first.lineno - 1
        opening = cell.source.splitlines()[function.lineno - 1 : opening_ends]
        _rewrite(cell, function, "\n".join([*opening, "    ..."]))
    return notebook


def solved(lesson: Lesson) -> NotebookNode:
    """Every exercise holds its solution."""
    notebook = _handout(lesson)
    for cell in _tagged(notebook, "exercise"):
        function = _exercise(cell, lesson)
        exercise = for_lesson(int(lesson.name[:2])).solution(function.name).exercise
        _rewrite(cell, function, exercise.solution_source)
    return notebook


def _tagged(notebook: NotebookNode, tag: str) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


def _handout(lesson: Lesson) -> NotebookNode:
    """A copy with no solution cells, and no links that lead out of the lessons' folder."""
    notebook = copy.deepcopy(lesson.notebook)
    solutions = _tagged(notebook, "solution")
    notebook.cells = [cell for cell in notebook.cells if cell not in solutions]
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = OUTWARD_LINK.sub(lambda link: link[1] + whereabouts(link[2]), cell.source)
    return notebook


def _exercise(cell: NotebookNode, lesson: Lesson) -> ast.FunctionDef:
    """The function that an exercise cell checks."""
    try:
        statements = ast.parse(cell.source).body
    except SyntaxError as error:
        raise ValueError(f"an exercise in {lesson.name}.ipynb is not Python: {error}") from error
    for node in statements:
        if isinstance(node, ast.FunctionDef) and f"exercises.check({node.name})" in cell.source:
            return node
    raise ValueError(f"an exercise in {lesson.name}.ipynb has lost its function or its check")


def _rewrite(cell: NotebookNode, function: ast.FunctionDef, source: str) -> None:
    lines = cell.source.split("\n")
    lines[function.lineno - 1 : function.end_lineno] = [source]
    if (text := "\n".join(lines)) != cell.source:
        cell.update(source=text, outputs=[], execution_count=None)
