"""`recsight doctor`: check the set-up, and say how to mend it."""

import platform
import subprocess
import sys
from collections.abc import Iterator
from typing import Literal, NamedTuple

import click

REINSTALL = (
    "Install Recsight again in a fresh environment. In a checkout, delete .venv and run "
    "`python run.py doctor`."
)
PATIENCE = 300  # seconds: the first import of torch can be very slow

# These run in a process of their own, since a clash between libraries kills it without a trace.
TORCH_AND_PLOT = """
import io, numpy, torch
from matplotlib.figure import Figure
from sklearn.cluster import KMeans
from recsight.training import pick_device

device = pick_device()
weights = torch.rand(256, 256, device=device, requires_grad=True)
(weights @ weights).sum().backward()
points = weights.grad.cpu().numpy()
KMeans(2, n_init=1).fit(points)
figure = Figure()
figure.subplots().plot(numpy.dot(points, points)[0])
figure.savefig(io.BytesIO(), format="png")
print(f"torch {torch.__version__} trains on {device}, and matplotlib draws")
"""
JUPYTER = """
import anywidget, ipykernel, jupyterlab, plotly, recsight_widgets
from jupyter_core.paths import jupyter_path
from jupyterlab_server.config import get_federated_extensions

found = get_federated_extensions(jupyter_path("labextensions"))
for extension in ("@jupyter-widgets/jupyterlab-manager", "anywidget", "jupyterlab-plotly"):
    if extension not in found:
        raise SystemExit(f"JupyterLab can't find its {extension} extension")
print(f"JupyterLab {jupyterlab.__version__} has its widget and plot extensions")
"""


class Finding(NamedTuple):
    status: Literal["ok", "note", "FAIL"]
    message: str
    remedy: str = ""


@click.command()
def doctor() -> None:
    """Check the set-up, and say how to mend it."""
    failed = False
    for finding in findings():
        click.echo(f"{finding.status:<5} {finding.message}")
        if finding.remedy:
            click.echo(f"      {finding.remedy}")
        failed |= finding.status == "FAIL"
    if failed:
        sys.exit("Mend what is marked FAIL, then run this again.")
    click.echo("Ready: `recsight lab` opens the lessons.")


def findings() -> Iterator[Finding]:
    yield Finding("ok", f"Python {platform.python_version()} at {sys.executable}")
    yield trial("Training and plotting", TORCH_AND_PLOT)
    yield trial("JupyterLab", JUPYTER)
    try:
        yield from data_findings()
    except ImportError as error:
        yield Finding("FAIL", f"Data can't be read: {error}", REINSTALL)


def trial(subject: str, program: str) -> Finding:
    """Run a program, and explain how it ended."""
    command = [sys.executable, "-X", "utf8", "-P", "-c", program]
    try:
        ended = subprocess.run(
            command, capture_output=True, encoding="utf-8", errors="replace", timeout=PATIENCE
        )
    except subprocess.TimeoutExpired:
        return Finding("FAIL", f"{subject} hung for {PATIENCE} seconds", REINSTALL)
    if ended.returncode == 0:
        return Finding("ok", ended.stdout.strip())
    if "OMP: Error" in ended.stderr:
        return Finding(
            "FAIL",
            f"{subject} crashed: two copies of OpenMP are loaded, which also kills a kernel",
            f"That comes of mixing conda's packages with pip's. {REINSTALL} Don't set "
            "KMP_DUPLICATE_LIB_OK: it can give wrong results.",
        )
    if ended.returncode == 1 and ended.stderr.strip():
        return Finding("FAIL", f"{subject}: {ended.stderr.strip().splitlines()[-1]}", REINSTALL)
    return Finding(
        "FAIL",
        f"{subject} crashed Python (exit code {ended.returncode}), as it would a kernel",
        f"The usual causes are too little memory, or compiled libraries that clash. {REINSTALL}",
    )


def data_findings() -> Iterator[Finding]:
    from recsight.data import sources, store

    yield Finding("ok", f"Data folder: {store.folder()}")
    for name in store.names():
        try:
            dataset = store.load(name)
        except (ValueError, OSError) as error:
            yield Finding("FAIL", str(error), f"`recsight data {name} --replace` overwrites it.")
            continue
        difference = sources.difference(dataset)
        yield (
            Finding("note", f"{dataset}; {difference}")
            if difference
            else Finding("ok", str(dataset))
        )
    if not store.available("beauty"):
        yield Finding(
            "note",
            "Amazon Beauty is not on disk, so cells that need rows use the practice shop",
            f"{store.HOW_TO_GET['beauty']}.",
        )
