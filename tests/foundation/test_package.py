"""Two promises about the package as a whole: no exact pins, and no pickle."""

import re
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parents[2]
PICKLING = re.compile(
    r"(import|from) (pickle|dill|cloudpickle|shelve)\b|torch\.(load|save)\("
    r"|joblib\.(load|dump)\(|\.(read|to)_pickle\(|allow_pickle=True"
)


def test_requirements_are_open_ranges_that_admit_the_pinned_versions():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [line for lines in project["optional-dependencies"].values() for line in lines]
    constraints = (ROOT / "constraints.txt").read_text(encoding="utf-8").lower()
    pins = dict(re.findall(r"^([\w.-]+)==([^\s;]+)", constraints, re.MULTILINE))

    assert re.fullmatch(r">=[\d.]+", project["requires-python"])
    for requirement in map(Requirement, project["dependencies"] + extras):
        assert {part.operator for part in requirement.specifier} == {">="}, requirement
        if requirement.name in pins:
            assert pins[requirement.name] in requirement.specifier, requirement


def test_nothing_reads_writes_or_ships_a_pickle():
    folders = [ROOT / name for name in ("course", "widgets", "notebooks", "tools")]
    files = [path for folder in folders for path in folder.rglob("*")]
    sources = [path for path in files if path.suffix in {".py", ".ipynb"}]

    assert sources
    assert [path for path in sources if PICKLING.search(path.read_text(encoding="utf-8"))] == []
    assert [path for path in files if path.suffix in {".pkl", ".pickle", ".pt", ".pth"}] == []
