"""Performs the runs that are still missing, here or in one process per core."""

import multiprocessing
import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from pathlib import Path

from tqdm.auto import tqdm

from recsight.experiments.runs import Run


def perform_all(runs: Sequence[Run], folder: Path, workers: int | None = None) -> None:
    """Perform, in order, the runs that have no result in `folder` yet.

    With `workers`, that many processes take one run each, on one thread. So the figures don't
    depend on the number of workers.
    """
    waiting = [run for run in runs if not run.is_finished(folder)]
    finishing = _in_parallel(waiting, folder, workers) if workers else _here(waiting, folder)
    with tqdm(total=len(runs), initial=len(runs) - len(waiting), unit="run") as bar:
        for run in finishing:
            bar.set_postfix_str(f"finished {run.name}", refresh=False)
            bar.update()


def _here(runs: Sequence[Run], folder: Path) -> Iterator[Run]:
    for run in runs:
        run.perform(folder)
        yield run


def _in_parallel(runs: Sequence[Run], folder: Path, workers: int) -> Iterator[Run]:
    waiting = list(runs)
    running: dict[Future[None], Run] = {}
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(workers, context, initializer=_start_worker) as pool:
        while waiting or running:
            unfinished = {run.name for run in (*waiting, *running.values())}
            ready = [run for run in waiting if unfinished.isdisjoint(r.name for r in run.after)]
            for run in ready[: workers - len(running)]:
                waiting.remove(run)
                running[pool.submit(run.perform, folder)] = run
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                future.result()
                yield running.pop(future)


def _start_worker() -> None:
    import torch

    torch.set_num_threads(1)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Or a killed command would leave its workers training."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
