"""Gather a widget's JavaScript and CSS into the two strings that anywidget takes.

anywidget loads one module from a string, where relative imports can't resolve. So modules are
joined here, at run time, and must keep to three forms: `import { a, b } from "./file.js";`,
`export function|class|const NAME`, and `export default` in the widget's own module.
"""

import re
from dataclasses import asdict
from pathlib import Path

from recsight.plots.palette import DARK, LIGHT, Palette

SHARED = Path(__file__).with_name("shared")

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(\.[^"]+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|class|const) (\w+))", re.MULTILINE)
# How JupyterLab, VS Code and Colab say that they are dark.
_DARK_HOSTS = '[data-jp-theme-light="false"], .vscode-dark, html[theme="dark"]'


def script(entry: Path) -> str:
    """The module `entry`, preceded by all that it imports, each file in a scope of its own."""
    names: dict[Path, str] = {}
    scopes: list[str] = []

    def source(path: Path) -> str:
        def bind(match: re.Match[str]) -> str:
            return f"const {match[1].replace(' as ', ': ')} = {scope(path.parent / match[2])};"

        return _IMPORT.sub(bind, path.read_text(encoding="utf-8"))

    def scope(path: Path) -> str:
        path = path.resolve()
        if path not in names:
            names[path] = f"module{len(names)}"
            text = source(path)
            exports = ", ".join(match[2] for match in _EXPORT.finditer(text))
            body = _EXPORT.sub(r"\1", text)
            scopes.append(f"const {names[path]} = (() => {{\n{body}return {{ {exports} }};\n}})();")
        return names[path]

    main = source(entry)
    return "\n".join([*scopes, main])


def stylesheet(own: Path) -> str:
    """The palette as CSS variables, the shared rules, then the widget's own."""
    return "\n".join(
        [
            f".rs {{ {_variables(LIGHT)} color-scheme: light; }}",
            f":is({_DARK_HOSTS}) .rs {{ {_variables(DARK)} color-scheme: dark; }}",
            (SHARED / "base.css").read_text(encoding="utf-8"),
            own.read_text(encoding="utf-8"),
        ]
    )


def _variables(palette: Palette) -> str:
    return " ".join(f"--rs-{name}: {colour};" for name, colour in asdict(palette).items())
