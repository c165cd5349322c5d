"""Time the widgets in Chromium and real JupyterLab. Run: python benchmarks/widgets.py"""

import json
import sys
import time
from pathlib import Path

import numpy as np
from tabulate import tabulate

from recsight.provenance import environment

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from browser.harness import Browser, Lab, Notebook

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
KEEP_BUSY = """void jupyterapp.shell.currentWidget.sessionContext.session.kernel
    .requestExecute({ code: "while True: pass" })"""


def drag(notebook: Notebook) -> tuple[float, float]:
    """Frames a second, and the page's processor time a frame, as step 1 sweeps up from 256."""
    page = notebook.page
    handle = notebook.widget().get_by_role("slider").first
    handle.hover()
    box = handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    probe = page.context.new_cdp_session(page)
    probe.send("Performance.enable", {"timeDomain": "threadTicks"})

    def processor_seconds() -> float:
        metrics = probe.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    page.mouse.down()
    page.evaluate(COUNT_FRAMES)
    start = processor_seconds()
    for lift in (200, 0, 200, 0):
        page.mouse.move(x, y - lift, steps=60)
    spent, times = processor_seconds() - start, page.evaluate("window.frameTimes")
    page.mouse.up()
    page.evaluate("window.frameTimes = null")
    return 1000 / np.diff(times).mean(), 1000 * spent / len(times)


def main() -> None:
    table = []
    with Browser() as browser:
        for users in (22_363, 35_598):
            median = np.median(browser.module("replay.js").evaluate(REPLAY, users))
            table.append([f"Replay, {users:,} users of 100 nodes", f"{median:.1f} ms", "16 ms"])

        with Lab(browser) as lab:
            notebook = lab.run("")
            source = "from recsight_widgets import BeamExplorer\nw = BeamExplorer()\nw"
            notebook.command("notebook:replace-selection", text=source)
            start = time.perf_counter()
            notebook.run_all().widget()
            table.append(
                ["First cell to a live explorer", f"{time.perf_counter() - start:.1f} s", "3 s"]
            )

            notebook.evaluate("setattr(w, 'widths', (256,) * 4)")
            notebook.page.locator('[aria-valuenow="256"]').first.wait_for()
            for kernel in ("idle", "busy"):
                if kernel == "busy":
                    notebook.page.evaluate(KEEP_BUSY)
                rate, cost = drag(notebook)
                measured = f"{rate:.0f} frames/s, {cost:.1f} ms of processor each"
                table.append([f"Drag at width 256, kernel {kernel}", measured, "60 frames/s"])
            notebook.close()
    print(tabulate(table, ["Work", "Measured", "Target"], tablefmt="github"))
    print(json.dumps(environment()))


if __name__ == "__main__":
    main()
