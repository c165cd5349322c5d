"""Photograph a lesson in real JupyterLab, a screenful at a time.

PYTHONPATH=tests python -m browser.look notebooks/00_start_here.ipynb FOLDER --theme dark
"""

from pathlib import Path

import click

from browser.harness import Browser, Lab


@click.command()
@click.argument("lesson", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--theme", type=click.Choice(["light", "dark"]), default="light")
@click.option("--width", default=1100, help="Of the window, in pixels.")
@click.option("--run/--unrun", default=True, help="Run all cells first, or show it as saved.")
def look(lesson, folder, theme, width, run):
    with Browser() as browser, Lab(browser) as lab:
        notebook = lab.open(lesson, theme=theme, width=width, height=1600)
        if run:
            notebook.run_all()
        scroller = notebook.page.locator(".jp-Notebook .jp-WindowedPanel-outer")
        notebook.page.wait_for_timeout(2000)  # widgets and plots draw after their cell ends
        height, stride = scroller.evaluate("(e) => [e.scrollHeight, e.clientHeight - 80]")
        for number, top in enumerate(range(0, max(1, height - stride), stride), start=1):
            scroller.evaluate("(e, top) => e.scrollTo(0, top)", top)
            notebook.page.wait_for_timeout(500)
            path = folder / f"{lesson.stem}-{theme}-{number:02}.png"
            notebook.screenshot(path, scroller)
            click.echo(path)
        for error in notebook.errors:
            click.echo(f"JavaScript error: {error}", err=True)


if __name__ == "__main__":
    look()
