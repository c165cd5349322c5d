"""Bring a saved lesson's widgets back to life, without running the lesson.

Only the statements that a widget's cell depends on are run. Reading dependencies off the source
is a guess, so the result is checked: the new widget must state the same headline as the saved one.
"""

import ast
import contextlib
import io
from typing import Any

from nbformat import NotebookNode

import recsight_widgets
from recsight.cli.classroom.notebooks import Lesson
from recsight_widgets.base import Widget


def widgets(lesson: Lesson) -> tuple[dict[int, Widget], list[str]]:
    """The widget of each cell that ends in one, by cell index, and why any is missing."""
    found: dict[int, Widget] = {}
    failures: list[str] = []
    cells = lesson.notebook.cells
    for index, cell in enumerate(cells):
        if headline := saved_headline(cell):
            try:
                widget = last_value([c.source for c in cells[: index + 1] if c.cell_type == "code"])
                if not isinstance(widget, Widget) or widget.headline() != headline:
                    raise ValueError("it no longer matches its saved output")
                found[index] = widget
            except Exception as error:  # an edited lesson can raise anything
                where = f"cell {index + 1} of {lesson.name}.ipynb"
                failures.append(f"the widget in {where} stays a picture: {error}")
    return found, failures


def saved_headline(cell: NotebookNode) -> str | None:
    """A widget's saved text starts with the name of its class."""
    for output in cell.get("outputs", []):
        text: str = output.get("data", {}).get("text/plain", "")
        is_widget = text.partition("(")[0] in dir(recsight_widgets)
        if is_widget and output.output_type == "execute_result":
            return text
    return None


def last_value(sources: list[str]) -> Any:
    """The value that the last of these cells shows."""
    *earlier, last = ast.parse(sources[-1]).body
    statements = [statement for source in sources[:-1] for statement in _statements(source)]
    namespace: dict[str, Any] = {}
    with contextlib.redirect_stdout(io.StringIO()):
        for statement in _needed(statements + earlier, _names(last)):
            exec(ast.unparse(statement), namespace)
        return eval(ast.unparse(last), namespace)


def _statements(source: str) -> list[ast.stmt]:
    """All but a closing expression, which is only there to be shown."""
    try:
        body = ast.parse(source).body
    except SyntaxError:  # a magic, or an unfinished answer
        return []
    return body[:-1] if body and isinstance(body[-1], ast.Expr) else body


def _needed(statements: list[ast.stmt], wanted: set[str]) -> list[ast.stmt]:
    """Walk backwards, keeping each statement that changes a name which is still wanted."""
    kept = []
    for statement in reversed(statements):
        if changed := _changed(statement) & wanted:
            kept.append(statement)
            if isinstance(statement, ast.Assign | ast.FunctionDef | ast.ClassDef):
                wanted = wanted - changed  # `a[0] = 1` reads `a`, so it is wanted again below
            wanted = wanted | _names(statement)
    return kept[::-1]


def _names(node: ast.AST) -> set[str]:
    """The names that are read anywhere inside."""
    parts = ast.walk(node)
    return {part.id for part in parts if isinstance(part, ast.Name) and type(part.ctx) is ast.Load}


def _changed(node: ast.AST) -> set[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.alias(name=name, asname=alias):
            return {alias or name.partition(".")[0]}
        case ast.Name(id=name, ctx=ast.Store()):
            return {name}
        case ast.Subscript(value=whole, ctx=ast.Store()):
            return _names(whole)
        case ast.Attribute(value=whole, ctx=ast.Store()):
            return _names(whole)
        # As in `table.insert(...)` and `np.add.at(counts, ...)`.
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner), args=arguments)):
            return {part.id for part in (owner, *arguments[:1]) if isinstance(part, ast.Name)}
        case ast.Lambda() | ast.comprehension():
            return set()
    return {name for child in ast.iter_child_nodes(node) for name in _changed(child)}
