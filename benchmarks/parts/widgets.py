"""The explorer and the schedule tuner, in Chromium and real JupyterLab."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
import numpy as np

from recsight import pretrained
from recsight_widgets import ScheduleTuner
from rows import Row, seconds

ROOT = Path(__file__).parents[2]
sys.path.append(str(ROOT / "tests"))

from browser.harness import Browser, Lab  # noqa: E402

# Every user has 90 prefixes and 10 items, and the widths cut at every step: no user is skipped.
REPLAY = """({ Replay }, users) => {
    const sizes = [40, 30, 20, 10];
    const parents = sizes.map((size, d) =>
        Uint8Array.from({ length: users * size }, () => Math.random() * (sizes[d - 1] ?? 1)));
    const counts = sizes.map((size) => new Uint8Array(users).fill(size));
    const replay = new Replay({ counts, parents, k: 10 });
    return Array.from({ length: 40 }, (_, i) => {
        const start = performance.now();
        replay.outcome([20 + (i % 10), 15, 10, 10]);
        return performance.now() - start;
    });
}"""
COUNT_FRAMES = """() => {
    const times = (window.frameTimes = []);
    const tick = (now) => {
        times.push(now);
        if (window.frameTimes === times) requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
}"""
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
RUN_UNWATCHED = """(code) => void jupyterapp.shell.currentWidget.sessionContext.session.kernel
    .requestExecute({ code })"""
TRAINING = """
from pathlib import Path
from recsight import data, semantic_ids, tiger

shop = data.practice_shop()
codes = semantic_ids.quantize(semantic_ids.item_vectors(shop), "rq-kmeans").semantic_ids()
signal = lambda model: Path({signal!r}).touch()
tiger.train(shop, codes, tiger.TigerConfig(epochs=1000), on_epoch=signal, progress=False)
"""


def explorer() -> Iterator[Row]:
    lesson = nbformat.read(ROOT / "notebooks" / "00_start_here.ipynb", as_version=4)
    first_cell = next(cell.source for cell in lesson.cells if cell.cell_type == "code")
    with Browser() as browser:
        for users in (22_363, 35_598):
            cost = float(np.median(browser.module("replay.js").evaluate(REPLAY, users)))
            yield Row(f"Replay of {users:,} users in the browser", cost, "ms", at_most=16)

        with Lab(browser) as lab:
            notebook, waited = _until_live(lab, first_cell)
            yield Row("First cell of lesson 00 to a live explorer", waited, "s", at_most=3)
            notebook.evaluate("setattr(Out[max(Out)], 'widths', (256,) * 4)")
            notebook.page.locator('[aria-valuenow="256"]').first.wait_for()
            yield _explorer_drag(notebook, "Dragging the explorer at width 256")
            _start_training(notebook, browser.folder / "an epoch is done")
            yield _explorer_drag(notebook, "The same, while the kernel trains TIGER")
            notebook.close()


def tuner() -> Iterator[Row]:
    with Browser() as browser, Lab(browser) as lab:
        source = "from recsight_widgets import ScheduleTuner\nScheduleTuner()"
        notebook, waited = _until_live(lab, source)
        yield Row("First cell to a live tuner", waited, "s", at_most=2)
        widget, processor = notebook.widget(), _Processor(notebook)
        for model, target in [("Sports RQ-KMeans", 33), ("Beauty RQ-KMeans", 16)]:
            start = processor.milliseconds()
            widget.get_by_label("Model").select_option(model)
            notebook.settle(widget)
            yield Row(f"Switching it to {model}", processor.milliseconds() - start, "ms")
            widget.get_by_role("button", name="Front-151").click()
            costs = _tuner_drag(notebook, processor)
            typical, notes = float(np.median(costs)), {"worst": max(costs)}
            yield Row("One move of a drag there", typical, "ms", at_most=target, notes=notes)
        notebook.close()

    test, validation = pretrained.recording(), pretrained.recording(split="validation")
    opening = seconds(lambda: ScheduleTuner(test, tune_on=validation))
    yield Row(f"Opening it on a recording of your own, of {len(test):,} users", opening, "s")


class _Processor:
    """The page's own processor time, which other work on the machine doesn't add to."""

    def __init__(self, tab: Any) -> None:
        self.session = tab.page.context.new_cdp_session(tab.page)
        self.session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def milliseconds(self) -> float:
        metrics = self.session.send("Performance.getMetrics")["metrics"]
        return 1000 * next(each["value"] for each in metrics if each["name"] == "TaskDuration")


def _until_live(lab: Any, source: str) -> tuple[Any, float]:
    """Run a cell in a kernel that has imported nothing, and time the wait for its widget."""
    notebook = lab.run("")
    notebook.command("notebook:replace-selection", text=source)
    return notebook, seconds(lambda: notebook.run_all().widget())


def _start_training(notebook: Any, signal: Path) -> None:
    notebook.page.evaluate(RUN_UNWATCHED, TRAINING.format(signal=str(signal)))
    deadline = time.monotonic() + 120
    while not signal.exists():
        if time.monotonic() > deadline:
            raise RuntimeError("the kernel did not start training")
        time.sleep(0.1)


def _explorer_drag(notebook: Any, work: str) -> Row:
    """Frames a second, as step 1 sweeps up from 256 and back."""
    page, processor = notebook.page, _Processor(notebook)
    handle = notebook.widget().get_by_role("slider").first
    handle.hover()
    box = handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.down()
    page.evaluate(COUNT_FRAMES)
    start = processor.milliseconds()
    for lift in (200, 0, 200, 0):
        page.mouse.move(x, y - lift, steps=60)
    spent, times = processor.milliseconds() - start, page.evaluate("window.frameTimes")
    page.mouse.up()
    page.evaluate("window.frameTimes = null")
    rate = float(1000 / np.diff(times).mean())
    notes = {"unrounded": rate, "processor ms a frame": spent / len(times)}
    return Row(work, round(rate), "frames a second", at_least=60, notes=notes)


def _tuner_drag(tab: Any, processor: _Processor) -> list[float]:
    """Each move's replay, layout and paint, as step 1 sweeps from width 1 to about 130."""
    rail = tab.widget().locator(".st-rail").first.bounding_box()
    costs = []
    tab.page.mouse.move(rail["x"], rail["y"] + 10)
    tab.page.mouse.down()
    for share in np.linspace(0.01, 0.5, 40):
        start = processor.milliseconds()
        tab.page.mouse.move(rail["x"] + share * rail["width"], rail["y"] + 10)
        tab.page.evaluate(TWO_FRAMES)
        costs.append(processor.milliseconds() - start)
    tab.page.mouse.up()
    return costs
