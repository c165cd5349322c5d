"""The site and a demo, opened from file:// as a teacher would."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from browser.harness import Browser, find_chromium


def in_chromium(visit):
    """Call `visit(tab)` on its own thread: other tests may hold this thread's Playwright."""
    if find_chromium() is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("browser tests need Chromium or Chrome on PATH")

    def run():
        with Browser() as browser:
            tab = browser.new_tab(width=1280, height=720, reduced_motion="reduce")
            visit(tab)
            assert all(url.startswith(("file:", "data:", "blob:")) for url in tab.requests)

    with ThreadPoolExecutor(1) as thread:
        thread.submit(run).result()


def test_a_lessons_widgets_are_live(pack):
    def visit(tab):
        page = tab.page
        page.goto((pack / "site" / "index.html").as_uri())
        page.locator(".cards a", has_text="04 ·").click()
        page.locator(".replaced").nth(1).wait_for(state="attached")
        toy = page.frames[1]
        assert page.locator("iframe").first.bounding_box()["height"] > 300
        toy.get_by_role("slider").first.press("ArrowDown")
        assert toy.evaluate("model.get('widths')") == [3, 2, 3]
        assert not tab.errors

    in_chromium(visit)


def test_a_demo_steps_through_scenes_and_keeps_its_state_in_the_address(pack):
    def visit(tab):
        page, address = tab.page, (pack / "site" / "demos" / "beam-explorer.html").as_uri()

        def widths():
            page.locator("main > [data-settled][style*=zoom]").wait_for()
            return page.evaluate("model.get('widths')")

        page.goto(address)
        assert widths() == [50, 50, 50, 50]
        assert page.locator("main").evaluate("(main) => main.scrollHeight <= main.clientHeight")
        page.keyboard.press("ArrowRight")
        assert widths() == [50, 100, 50, 50]
        assert page.locator("h1").text_content() == "Widening step 2 doesn't help"

        page.get_by_role("slider").first.press("ArrowRight")  # a focused control keeps its keys
        page.wait_for_url(lambda url: url.endswith("#scene=2&widths=[51,100,50,50]"))
        page.reload()
        assert widths() == [51, 100, 50, 50]
        page.get_by_role("slider").first.press("Escape")
        page.keyboard.press("PageDown")
        assert widths() == [100, 30, 20, 10] and not tab.errors

        page.evaluate("location.hash = 'scene=2&user=999&widths=[1,2]&k=['")
        page.wait_for_url(lambda url: url.endswith("#scene=2"), timeout=30_000)
        assert widths() == [50, 100, 50, 50] and page.evaluate("model.get('user')") != 999

        address = (pack / "site" / "demos" / "negative-picker.html").as_uri()
        page.goto(address + '#scene=3&stage="unheard-of"')
        page.locator("main > [data-settled]").wait_for(timeout=30_000)
        assert page.url.endswith("#scene=3") and page.evaluate("model.get('stage')") == "trained"

    in_chromium(visit)
