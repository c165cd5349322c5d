"""The site's pages. Each is one file, with its styles, scripts and pictures inside."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import jinja2

from recsight.cli.classroom import markup
from recsight.cli.classroom.notebooks import Lesson
from recsight.cli.classroom.scenes import Demo
from recsight.plots.palette import DARK, LIGHT
from recsight_widgets.base import Widget

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    trim_blocks=True,
    undefined=jinja2.StrictUndefined,
)


def index(lessons: list[Lesson], demos: list[Demo]) -> str:
    return _render("index.html", title="Recsight", lessons=lessons, demos=demos, current=None)


def lesson(current: Lesson, lessons: list[Lesson], widgets: Mapping[int, Widget]) -> str:
    """`widgets` holds the live forms, by the index of their cell."""
    return _render(
        "lesson.html",
        title=f"{current.title} · Recsight",
        current=current,
        lessons=lessons,
        names=[each.name for each in lessons],
        widgets=widgets,
    )


def demo(shown: Demo) -> str:
    """The widget's own offline page, with the scenes' controls added at its end."""
    scenes = [
        {"name": scene.name, "caption": scene.caption, "state": state}
        for scene, state in zip(shown.scenes, shown.states(), strict=True)
    ]
    page, end, _ = shown.widget.to_html().rpartition("</html>")
    content = {"scenes": scenes, "choices": shown.choices()}
    return page + _render("demo.html", title=shown.widget.title, content=content) + end


def _render(template: str, **values: Any) -> str:
    palettes = {"light": asdict(LIGHT), "dark": asdict(DARK)}
    return _TEMPLATES.get_template(template).render(markup=markup, **palettes, **values)
