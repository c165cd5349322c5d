"""The widgets of the course, each loaded when it is first asked for."""

import importlib
import pkgutil
import re
from typing import Any


def __getattr__(name: str) -> Any:
    """`BeamExplorer` is the class of that name in the folder `beam_explorer`, and so on."""
    if name not in __dir__():
        raise AttributeError(f"there is no widget {name!r}; there are {', '.join(__dir__())}")
    folder = re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()
    return getattr(importlib.import_module(f"{__name__}.{folder}"), name)


def __dir__() -> list[str]:
    folders = (module.name for module in pkgutil.iter_modules(__path__) if module.ispkg)
    return [folder.title().replace("_", "") for folder in folders]
