"""Set up Recsight in .venv, then run it.

python run.py lab     open the lessons
python run.py test    run the tests; further arguments go to pytest
python run.py --help  list the other commands
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = ENVIRONMENT / "recsight-installed.txt"
OLDEST_PYTHON = (3, 11)


def fingerprint() -> str:
    """Changes when the requirements do, or the checkout moves."""
    files = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    return hashlib.sha256(b"\0".join([bytes(ROOT), *files])).hexdigest()


def install_if_stale() -> None:
    if PYTHON.exists() and STAMP.exists() and STAMP.read_text(encoding="utf-8") == fingerprint():
        return
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Recsight needs Python 3.11 or newer.")
    print(f"Installing into {ENVIRONMENT}. The first time takes a few minutes.", file=sys.stderr)
    # Without pip, the environment is new or an earlier attempt to make it was cut short.
    if not PYTHON.exists() or not any(PYTHON.parent.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    install = [str(PYTHON), "-m", "pip", "install", "-e", ".[dev]", "-c", "constraints.txt"]
    if subprocess.call(install, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed. Run this again to resume it, or see docs/install.md.")
    STAMP.write_text(fingerprint(), encoding="utf-8")


def main(arguments: list[str]) -> int:
    if not arguments:
        print(__doc__)
        return 0
    install_if_stale()
    if arguments[0] == "test":
        if data := os.environ.get("RECSIGHT_DATA"):  # each lesson runs in its own folder
            os.environ["RECSIGHT_DATA"] = str(Path(data).expanduser().resolve())
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", "--nbval", *arguments[1:]]
    else:
        command = [str(PYTHON), "-m", "recsight", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for the command to handle
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
