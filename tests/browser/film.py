"""Film the explorer for the README: PYTHONPATH=tests python -m browser.film

It films the offline page, which holds no product titles, with the page's clock under control.
"""

import io
from pathlib import Path

from PIL import Image

from browser.harness import Browser
from recsight_widgets import BeamExplorer

TARGET = Path(__file__).parents[2] / "docs" / "images" / "explorer.gif"
FRAME = 80  # milliseconds
SHOW_POINTER = """() => {
    const ring = document.body.appendChild(document.createElement("div"));
    ring.style = `position: fixed; top: -9px; left: -9px; width: 14px; height: 14px; z-index: 9;
        border: 2px solid black; border-radius: 50%; background: #fff9; pointer-events: none`;
    onpointermove = (event) => (ring.style.translate = `${event.x + 8}px ${event.y + 26}px`);
}"""


def film(tab):
    """Narrow step 1 until more is lost, then widen it, at the same budget, until nothing is."""
    page, widget = tab.page, tab.widget()
    page.evaluate(SHOW_POINTER)
    handle = widget.get_by_role("slider").first
    handle.hover()
    box = handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.mouse.down()

    def frame(hold=FRAME):
        page.clock.run_for(hold)
        picture = page.screenshot(clip=widget.bounding_box())
        return Image.open(io.BytesIO(picture)).convert("RGB"), hold

    yield frame(1800)
    for _ in range(9):
        page.mouse.move(x, y := y - 12)
        yield frame()
    yield frame(1400)
    for _ in range(30):
        page.mouse.move(x, y := y + 9)
        yield frame()
        if widget.locator('[data-fate="lost"]').count() == 0:
            break
    else:
        raise RuntimeError("no width of step 1 recovered every item of the opening user")
    yield frame(2800)


if __name__ == "__main__":
    with Browser() as browser:
        pictures, holds = zip(*film(browser.open(BeamExplorer(locked=True))), strict=True)
    # One palette for all frames lets the file store only what changes between them.
    colours = pictures[0].quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (each.quantize(palette=colours, dither=Image.Dither.NONE) for each in pictures)
    TARGET.parent.mkdir(exist_ok=True)
    first.save(TARGET, save_all=True, append_images=rest, duration=holds, loop=0, optimize=True)
    print(f"{TARGET.name}: {len(pictures)} frames, {TARGET.stat().st_size / 1e6:.2f} MB")
