"""What a result was measured on, to store beside it."""

import os
import platform
from importlib.metadata import version
from typing import Any

from cpuinfo import get_cpu_info


def environment() -> dict[str, Any]:
    """Library versions and hardware, with nothing that identifies the machine or its owner."""
    return {
        "versions": {
            "python": platform.python_version(),
            **{name: version(name) for name in ("recsight", "torch", "numpy")},
        },
        "hardware": {
            "processor": get_cpu_info().get("brand_raw", platform.machine()),
            "cores": os.cpu_count(),
            "system": platform.system(),
        },
    }
