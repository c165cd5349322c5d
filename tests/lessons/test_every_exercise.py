"""What must hold for each exercise of each lesson."""

import ast

import pytest

from recsight.exercises import for_lesson, lesson_numbers

EXERCISES = {
    f"{number:02}-{name}": exercise
    for number in lesson_numbers()
    for name, exercise in for_lesson(number).by_name.items()
}


@pytest.fixture(params=EXERCISES)
def exercise(request):
    return EXERCISES[request.param]


def test_the_solution_passes(exercise):
    assert exercise.judge(exercise.solution).status == "passed"


def test_each_classic_mistake_fails_with_its_own_message(exercise):
    messages = [" ".join(mistake.__doc__.split()) for mistake in exercise.mistakes]
    assert len(set(messages)) == len(messages) >= 1
    for mistake, message in zip(exercise.mistakes, messages, strict=True):
        verdict = exercise.judge(mistake)
        assert (verdict.status, verdict.mistake) == ("failed", message)


def tagged(cells, tag):
    return [cell for cell in cells if tag in cell.metadata.get("tags", [])]


def statements(cell, kinds):
    return [node for node in ast.parse(cell.source).body if isinstance(node, kinds)]


def run(nodes, namespace):
    exec(compile(ast.Module(nodes, type_ignores=[]), "<lesson>", "exec"), namespace)


@pytest.fixture
def sheet(lesson_path):
    number = int(lesson_path.name[:2])
    if number == 0:
        pytest.skip("the welcome page has no exercises")
    return for_lesson(number)


def test_a_lesson_sets_three_to_five_exercises_each_with_its_solution(sheet, code_cells):
    assert 3 <= len(sheet.by_name) <= 5
    for name, cell in zip(sheet.by_name, tagged(code_cells, "exercise"), strict=True):
        assert cell.source.endswith(f"exercises.check({name})")
        following = code_cells[code_cells.index(cell) + 1]
        assert following.source == f'exercises.solution("{name}")'
        assert following.metadata.tags == ["solution"]
    assert len(tagged(code_cells, "solution")) == len(sheet.by_name)


def test_the_stub_is_not_done_and_the_shown_solution_works_in_its_place(sheet, code_cells):
    namespace = {}
    for cell in code_cells:
        run(statements(cell, ast.Import | ast.ImportFrom), namespace)
        if not tagged([cell], "exercise"):
            continue
        stub = statements(cell, ast.FunctionDef)[-1]
        exercise = sheet.by_name[stub.name]
        run([stub], namespace)
        assert [parameter.arg for parameter in stub.args.args] == exercise.parameters
        assert sheet.check(namespace[stub.name]).verdict.status == "not done"
        exec(exercise.solution_source, namespace)
        assert sheet.check(namespace.pop(stub.name)).verdict.status == "passed"
