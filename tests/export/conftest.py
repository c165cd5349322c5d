import pytest
from click.testing import CliRunner

from recsight.cli.export import export


@pytest.fixture(scope="session")
def pack(tmp_path_factory):
    """One real export of every lesson, with whatever data this run has."""
    folder = tmp_path_factory.mktemp("export") / "a teacher's pack"
    result = CliRunner().invoke(export, [str(folder)], catch_exceptions=False)
    assert result.exit_code == 0 and "Warning" not in result.output, result.output
    return folder
