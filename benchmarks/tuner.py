"""Time the schedule tuner in Chromium and real JupyterLab. Run: python benchmarks/tuner.py"""

import json
import sys
import time
from pathlib import Path

import numpy as np
from tabulate import tabulate

from recsight import pretrained
from recsight.provenance import environment
from recsight_widgets import ScheduleTuner

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from browser.harness import Browser, Lab, Tab

TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


class Processor:
    """The page's own processor time, which other work on the machine doesn't add to."""

    def __init__(self, tab: Tab) -> None:
        self.session = tab.page.context.new_cdp_session(tab.page)
        self.session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def milliseconds(self) -> float:
        metrics = self.session.send("Performance.getMetrics")["metrics"]
        return 1000 * next(each["value"] for each in metrics if each["name"] == "TaskDuration")


def drag_costs(tab: Tab, processor: Processor) -> list[float]:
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


def interactions(tab: Tab, where: str) -> list[list[str]]:
    """In JupyterLab, the times include its own handling of the kernel's replies."""
    widget, processor, rows = tab.widget(), Processor(tab), []
    for model, target in (("Sports RQ-KMeans", "33 ms"), ("Beauty RQ-KMeans", "16 ms")):
        start = processor.milliseconds()
        widget.get_by_label("Model").select_option(model)
        tab.settle(widget)
        switch = processor.milliseconds() - start
        widget.get_by_role("button", name="Front-151").click()
        costs = drag_costs(tab, processor)
        drag = f"median {np.median(costs):.1f} ms, worst {max(costs):.1f} ms"
        rows.append([f"{where}: switch to {model}", f"{switch:.0f} ms", ""])
        rows.append([f"{where}: one move of a drag, {model}", drag, target])
    return rows


def main() -> None:
    table = []
    with Browser() as browser, Lab(browser) as lab:
        notebook = lab.run("")
        source = "from recsight_widgets import ScheduleTuner\nScheduleTuner()"
        notebook.command("notebook:replace-selection", text=source)
        start = time.perf_counter()
        notebook.run_all().widget()
        table.append(["First cell to a live tuner", f"{time.perf_counter() - start:.1f} s", "2 s"])

        table += interactions(notebook, "JupyterLab")
        notebook.close()
        table += interactions(browser.open(ScheduleTuner()), "Offline")

    test, validation = pretrained.recording(), pretrained.recording(split="validation")
    start = time.process_time()
    ScheduleTuner(test, tune_on=validation)
    spent = time.process_time() - start
    table.append([f"Tune an own recording of {len(test):,} users", f"{spent:.1f} s", ""])
    table.append(["Offline page, all models", f"{len(ScheduleTuner().to_html()) / 1e6:.1f} MB", ""])
    print(tabulate(table, ["Work", "Measured", "Target"], tablefmt="github"))
    print(json.dumps(environment()))


if __name__ == "__main__":
    main()
