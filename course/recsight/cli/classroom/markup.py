"""A lesson's Markdown, mathematics, code and saved outputs, as HTML that needs nothing else."""

import html
import re
from collections.abc import Collection
from typing import Any

from bs4 import BeautifulSoup
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer


def python(source: str) -> str:
    coloured = highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))
    return f'<pre class="code" tabindex="0"><code>{coloured}</code></pre>'


def _mathml(latex: str, options: dict[str, Any]) -> str:
    mathml = convert(latex, display="block" if options["display_mode"] else "inline")
    # These come out as variables, with no space round them: "log0.5".
    mathml = re.sub(r"<mi>(log|ln)</mi>(?=<m[in]>\w|<mi>&)", r'<mo lspace="0">\1</mo>', mathml)
    return mathml.replace("<mi>&#x000B1;</mi>", "<mo>&#x000B1;</mo>")


def _fence(source: str, language: str, _attributes: str) -> str:
    return python(source) if language == "python" else ""


_MARKDOWN = (
    MarkdownIt("commonmark", {"highlight": _fence})
    .enable(["table", "strikethrough"])
    .use(dollarmath_plugin, renderer=_mathml, double_inline=True)
    .use(anchors_plugin, max_level=3)
)


def markdown(source: str) -> str:
    return _MARKDOWN.render(source)


def whereabouts(target: str) -> str:
    """What follows the words of a link to a file that the export doesn't hold."""
    return f" ({target.removeprefix('../')} in the repository)"


def prose(source: str, lessons: Collection[str]) -> str:
    """Links to lessons lead to their pages. Other files aren't in the site, so they are named."""
    soup = BeautifulSoup(markdown(source), "html.parser")
    for link in soup.select("a[href]"):
        target = str(link["href"])
        name = target.partition(".ipynb")[0]
        if name in lessons:
            link["href"] = f"{name}.html"
        elif ":" not in target and not target.startswith("#"):
            link.insert_after(whereabouts(target))
            link.unwrap()
    return str(soup)


def output(saved: NotebookNode) -> str:
    """The richest form that needs no script. A picture's saved text is its alt text."""
    bundle = saved.get("data", {})
    text = saved.get("text") or bundle.get("text/plain") or saved.get("evalue", "")
    for kind in ("image/png", "image/jpeg"):
        if kind in bundle:
            details = saved.metadata.get(kind, {})
            alt = html.escape(details.get("alt", text))
            width = f' width="{int(details["width"])}"' if "width" in details else ""
            return f'<img src="data:{kind};base64,{bundle[kind].strip()}" alt="{alt}"{width}>'
    if "text/markdown" in bundle:
        return markdown(bundle["text/markdown"])
    return bundle.get("text/html") or f'<pre tabindex="0">{html.escape(text)}</pre>'
