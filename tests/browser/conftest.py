"""One Chromium and one JupyterLab for the whole run; tabs and kernels end with each test."""

import os

import pytest

from browser.harness import Browser, Lab, find_chromium


@pytest.fixture(scope="session")
def _chromium():
    if find_chromium() is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("browser tests need Chromium or Chrome on PATH")
    with Browser() as browser:
        yield browser


@pytest.fixture(scope="session")
def _server(_chromium):
    with Lab(_chromium) as lab:
        yield lab


@pytest.fixture
def browser(_chromium):
    yield _chromium
    # JupyterLab throws errors of its own; a widget's come from its module, which is a blob.
    errors = [error for tab in _chromium.tabs for error in tab.errors if "blob:" in error]
    _chromium.close_tabs()
    assert not errors, errors[0]


@pytest.fixture
def lab(_server, browser):
    return _server
