"""Drive widgets and lessons in Chromium, in real JupyterLab or as offline pages.

Tests get these as the fixtures `browser` and `lab`. A script, run with PYTHONPATH=tests:

    with Browser() as browser, Lab(browser) as lab:
        notebook = lab.run("from recsight_widgets import BeamExplorer; BeamExplorer()")
        notebook.screenshot("explorer.png", notebook.widget())
"""

import json
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from os import environ
from pathlib import Path

import nbformat
from playwright.sync_api import sync_playwright

from recsight_widgets import assets

PATIENCE = 180  # seconds; a busy machine starts kernels slowly
_CHECKS = Path(__file__).with_name("checks.js").read_text(encoding="utf-8")
_SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # every cell is in the page
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
}


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    return next(filter(None, map(shutil.which, names)), None)


class Tab:
    """One page. `.page` is Playwright's; `.errors` and `.requests` are what it threw and asked."""

    def __init__(self, page):
        self.page, self.errors, self.requests = page, [], []
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        page.on("request", lambda request: self.requests.append(request.url))

    def widget(self, index=0):
        """The locator of a widget, once it is drawn and at rest."""
        widget = self.page.locator(".rs:not(main)").nth(index)
        widget.scroll_into_view_if_needed()
        return self.settle(widget)

    def settle(self, widget):
        """Wait until a widget has drawn its latest state and stopped moving."""
        widget.and_(self.page.locator("[data-settled]")).wait_for()
        return widget

    def set_theme(self, theme):
        self.page.emulate_media(color_scheme=theme)
        self._wait_for_theme(theme)

    def set_width(self, width):
        self.page.set_viewport_size({**self.page.viewport_size, "width": width})
        self._two_frames()

    def screenshot(self, path=None, target=None):
        """PNG bytes of a locator, or of the window; also saved if `path` is given."""
        return (target or self.page).screenshot(path=path)

    def drag(self, handle, dx=0, dy=0, steps=8):
        """Press in the middle of a locator, move by so many pixels, and let go."""
        handle.scroll_into_view_if_needed()
        box = handle.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + dx, y + dy, steps=steps)
        self.page.mouse.up()

    def low_contrast(self, widget):
        """The HTML and SVG texts with a contrast under 4.5:1. Text on a canvas is not seen."""
        return widget.evaluate(f"(root) => {{ {_CHECKS}; return lowContrast(root); }}")

    def clipped(self, widget):
        """The texts and controls that are cut off, apart from those ending in an ellipsis."""
        return widget.evaluate(f"(root) => {{ {_CHECKS}; return clipped(root); }}")

    def overlapping(self, widget):
        """The pairs of texts that are printed over each other."""
        return widget.evaluate(f"(root) => {{ {_CHECKS}; return overlapping(root); }}")

    @contextmanager
    def constant_height(self, widget):
        """Fail if the widget's height differs in any frame of the block."""
        widget.evaluate(
            """(root) => {
                root.heights = new Set([root.offsetHeight]);
                new ResizeObserver(() => root.heights.add(root.offsetHeight)).observe(root);
            }"""
        )
        yield
        heights = self.settle(widget).evaluate("(root) => [...root.heights]")
        assert len(heights) == 1, f"the height changed: {heights}"

    @contextmanager
    def changes(self, widget):
        """Fail unless the block changes what the widget, or a part of it, looks like."""
        before = widget.screenshot()
        yield
        deadline = time.monotonic() + 20
        while widget.screenshot() == before:
            assert time.monotonic() < deadline, "the picture did not change"

    def close(self):
        self.page.context.close()

    def _wait_for_theme(self, theme):
        light = json.dumps(theme == "light")
        self.page.locator(f'body[data-jp-theme-light="{light}"]').wait_for(state="attached")
        self._two_frames()

    def _two_frames(self):
        self.page.evaluate(
            "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )


class Notebook(Tab):
    """A notebook that is open in JupyterLab."""

    def command(self, name, **arguments):
        """Run one of JupyterLab's commands, and wait for it."""
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }"
        self.page.evaluate(script, [name, arguments])

    def run_all(self):
        """Run every cell, and fail on the first that raised."""
        self.command("notebook:run-all-cells")
        failures = self.page.evaluate(
            """jupyterapp.shell.currentWidget.model.toJSON().cells
                .flatMap((cell) => cell.outputs ?? [])
                .filter((output) => output.output_type === "error")
                .map((output) => `${output.ename}: ${output.evalue}`)"""
        )
        assert not failures, failures[0]
        return self

    def evaluate(self, expression):
        """The repr of a Python expression in the notebook's kernel."""
        reply = self.page.evaluate(
            """async (value) => {
                const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
                const request = { code: "", silent: true, user_expressions: { value } };
                return (await kernel.requestExecute(request).done).content.user_expressions.value;
            }""",
            expression,
        )
        assert reply["status"] == "ok", f"{reply['ename']}: {reply['evalue']}"
        return reply["data"]["text/plain"]

    def expect(self, expression, value):
        """Wait until a Python expression has the repr of `value`: traits sync a moment later."""
        deadline = time.monotonic() + 20
        while (found := self.evaluate(expression)) != repr(value):
            assert time.monotonic() < deadline, f"{expression} is {found}, not {value!r}"
            self.page.wait_for_timeout(50)

    def cells(self):
        return self.page.locator(".jp-Notebook .jp-Cell")

    def set_theme(self, theme):
        self.command("apputils:change-theme", theme=f"JupyterLab {theme.title()}")
        self._wait_for_theme(theme)
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def close(self):
        self.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
        super().close()


class Browser(ExitStack):
    """One headless Chromium that can reach nothing but this machine."""

    def __enter__(self):
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.chromium = self.enter_context(sync_playwright()).chromium.launch(
            executable_path=find_chromium(),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        self.callback(self.chromium.close)
        self.tabs = []
        return self

    def new_tab(self, kind=Tab, width=1000, height=900, **options):
        """`options` are Playwright's, such as device_scale_factor=1.5, reduced_motion="reduce"."""
        context = self.chromium.new_context(viewport={"width": width, "height": height}, **options)
        self.tabs.append(kind(context.new_page()))
        return self.tabs[-1]

    def open(self, widget, theme="light", **options):
        """Save a widget's offline page and open it from file://. Its model is `window.model`."""
        path = self.folder / f"{secrets.token_hex(4)}.html"
        widget.save_html(path)
        tab = self.new_tab(color_scheme=theme, **options)
        tab.page.goto(path.as_uri())
        while not (tab.errors or tab.page.locator("[data-settled]").count()):
            tab.page.wait_for_timeout(20)
        assert not tab.errors, tab.errors[0]
        return tab

    def module(self, name):
        """A Playwright handle on the exports of one of the widgets' shared JavaScript files."""
        script = """(text) =>
            import(URL.createObjectURL(new Blob([text], { type: "text/javascript" })))"""
        return self.new_tab().page.evaluate_handle(script, assets.script(assets.SHARED / name))

    def close_tabs(self):
        while self.tabs:
            tab = self.tabs.pop()
            if not tab.page.is_closed():
                tab.close()


class Lab(ExitStack):
    """A JupyterLab server on loopback, with its own settings and an empty folder."""

    def __init__(self, browser):
        super().__init__()
        self.browser = browser

    def __enter__(self):
        home = Path(self.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        self.folder = home / "notebooks"
        self.folder.mkdir()
        for plugin, settings in _SETTINGS.items():
            path = home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
            path.parent.mkdir(parents=True)
            path.write_text(json.dumps(settings), encoding="utf-8")
        self._theme_settings = path.parent.with_name("apputils-extension") / (
            "themes.jupyterlab-settings"
        )
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url, self.token = f"http://127.0.0.1:{port}", secrets.token_hex(16)
        log = home / "server.log"
        server = subprocess.Popen(
            [
                *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
                *("--ip=127.0.0.1", f"--port={port}", "--ServerApp.port_retries=0"),
                *("--expose-app-in-browser", "--LabApp.extension_manager=readonly"),
                f"--ServerApp.root_dir={self.folder}",
            ],
            env={
                **environ,
                "JUPYTER_TOKEN": self.token,
                "JUPYTER_CONFIG_DIR": str(home / "config"),
                "JUPYTER_DATA_DIR": str(home / "data"),
                "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
                "IPYTHONDIR": str(home / "ipython"),
                "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
                "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
            },
            stdout=self.enter_context(log.open("wb")),
            stderr=subprocess.STDOUT,
        )
        self.callback(server.wait)
        self.callback(server.terminate)
        deadline = time.monotonic() + PATIENCE
        while b"is running at" not in log.read_bytes():
            if server.poll() is not None or time.monotonic() > deadline:
                output = log.read_text(encoding="utf-8")
                self.close()
                raise RuntimeError(f"JupyterLab did not start:\n{output}")
            time.sleep(0.1)
        return self

    def open(self, path, theme="light", width=1100, **options):
        """Open a copy of a notebook, unrun and untrusted, with its kernel ready."""
        name = secrets.token_hex(4)
        copy = self.folder / name / Path(path).name
        copy.parent.mkdir()
        shutil.copy(path, copy)
        chosen = json.dumps({"theme": f"JupyterLab {theme.title()}"})
        self._theme_settings.write_text(chosen, encoding="utf-8")
        notebook = self.browser.new_tab(Notebook, width=width, **options)
        page = notebook.page
        page.goto(f"{self.url}/lab/workspaces/{name}/tree/{name}/{copy.name}?token={self.token}")
        page.wait_for_function(
            """window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel
                ?.connectionStatus === "connected" """,
            polling=100,
        )
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        page.evaluate("jupyterapp.shell.collapseLeft()")
        notebook.evaluate("1")
        return notebook

    def run(self, *cells, **options):
        """Make a notebook with these code cells, open it and run it."""
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        content = nbformat.v4.new_notebook(
            cells=[nbformat.v4.new_code_cell(cell) for cell in cells],
            metadata={"kernelspec": kernel},
        )
        path = self.browser.folder / "scratch.ipynb"
        nbformat.write(content, path)
        return self.open(path, **options).run_all()
