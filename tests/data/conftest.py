import pytest


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """Every test starts with no data, in a folder whose name would upset careless code."""
    folder = tmp_path / "my data 数据"
    monkeypatch.setenv("RECSIGHT_DATA", str(folder))
    return folder


@pytest.fixture
def write(tmp_path):
    def write(content, name="clicks 点击.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
