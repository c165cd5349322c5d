"""How nbval compares a lesson's saved outputs with a fresh run."""

import pytest


def pytest_collectstart(collector):
    if isinstance(collector, pytest.File) and collector.path.suffix == ".ipynb":
        # Like an image, a plotly figure differs between versions. Its alt text is still compared.
        collector.skip_compare += ("application/vnd.plotly.v1+json",)
