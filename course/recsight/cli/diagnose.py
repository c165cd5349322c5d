"""`recsight diagnose`: where a beam of your own loses items, and which widths to deploy."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from recsight.diagnosis import Diagnosis

SAMPLE = 4000
RUNNING = {"softmax", "exclude_seen", "histories", "timed_users", "batch_size", "max_expanded"}
PROMPTING = {"tokens", "prompt", "separator", "max_items"}
OPTIONS_OF = {
    "recording": {"softmax"},
    "TIGER run": RUNNING | {"device"},
    "Python scorer": RUNNING | {"codes"},
    "transformers checkpoint": RUNNING | PROMPTING | {"codes", "device"},
}
OUTPUT = click.Path(dir_okay=False, writable=True, path_type=Path)


@click.command()
@click.argument("source")
@click.option("--widths", default="50", help="The beam's widths now: 50,50,50,10, or one for all.")
@click.option("-k", "--k", type=int, help="The length of the list.  [default: 10]")
@click.option("--budget", type=int, help="Prefixes to spend.  [default: what --widths spends]")
@click.option("--codes", metavar="FILE", help="Each item's code: a table, or an index.json.")
@click.option("--histories", metavar="DATA", help="A file of histories, or a data set's name.")
@click.option("--users", type=click.IntRange(1), help=f"How many to draw.  [default: {SAMPLE}]")
@click.option(
    "--softmax",
    type=click.Choice(["vocabulary", "level", "children"]),
    help="[default: what the model's own decoder does]",
)
@click.option("--exclude-seen", is_flag=True, help="Leave out the items in a user's history.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of the summary.")
@click.option("--html", type=OUTPUT, help="Write a report with the live tuner in it.")
@click.option("--record", type=OUTPUT, help="Save the recording, to try other widths with later.")
@click.option("--timed-users", type=int, help="For the latency; 0 skips it.  [default: 32]")
@click.option("--seed", type=click.IntRange(0), default=0, help="Draws and splits the users.")
@click.option("--batch-size", type=int, help="Users sent to the model together.  [default: 128]")
@click.option("--max-expanded", type=int, help="Prefixes for one user.  [default: 100000]")
@click.option("--device", help="cpu or cuda.  [default: a GPU if there is one]")
@click.option("--tokens", help="How codes are spelled.  [default: <{letter}_{code}>]")
@click.option("--prompt", help="The text around a history.  [default: {history}]")
@click.option("--separator", help="The text between two items.  [default: none]")
@click.option("--max-items", type=int, help="The latest items that are read.  [default: 20]")
def diagnose(
    source: str,
    widths: str,
    k: int | None,
    budget: int | None,
    users: int | None,
    seed: int,
    as_json: bool,
    html: Path | None,
    record: Path | None,
    **options: Any,
) -> None:
    """Find where a beam loses items, and tune its widths.

    \b
    recsight diagnose recording.npz --widths 50,50,50,10 --html report.html
    recsight diagnose runs/tiger-clicks-rq-kmeans --histories clicks.csv
    recsight diagnose my_model:scorer --codes codes.csv --users 2000
    recsight diagnose t5-folder --codes index.json --histories inter.json

    The last four options are for transformers checkpoints.
    """
    from recsight.diagnosis.sources import kind_of

    given = {name: v for name, v in options.items() if v is not None and v is not False}
    kind = kind_of(source)
    if unused := sorted(set(given) - OPTIONS_OF[kind]):
        flag = unused[0].replace("_", "-")
        raise ValueError(f"{source} is a {kind}, to which --{flag} doesn't apply")
    _check_outputs([html, record], inputs=[source, given.get("codes"), given.get("histories")])

    settings = {"widths": _widths(widths), "k": k, "budget": budget, "seed": seed}
    with redirect_stdout(sys.stderr):  # whatever a scorer prints stays out of the JSON
        found = _diagnosis(source, kind, users, given, settings)
    click.echo(json.dumps(found.to_dict(), indent=1) if as_json else found)
    if record:
        found.recording.save(record)
        click.echo(f"The recording is in {record}", err=True)
    if html:
        from recsight_widgets.report import save_report

        save_report(found, html, name=Path(source).name)
        click.echo(f"The report is in {html}", err=True)
    elif not as_json:
        click.echo("\nAdd --html report.html for a report in which you can drag the widths.")


def _diagnosis(
    source: str, kind: str, count: int | None, given: dict[str, Any], settings: dict[str, Any]
) -> "Diagnosis":
    import numpy as np

    from recsight import diagnosis
    from recsight.diagnosis import sources
    from recsight.search import Recording

    def taken(*names: str) -> dict[str, Any]:
        return {name: given.pop(name) for name in names if name in given}

    def drawn(total: int, count: int) -> Any:
        random = np.random.default_rng(settings["seed"])
        return np.sort(random.choice(total, min(total, count), replace=False))

    subject: Any
    table, users = None, None
    if kind == "recording":
        recording = Recording.load(source)
        subject = recording[drawn(len(recording), count)] if count else recording
    else:
        options = taken("codes", "histories", "device", *PROMPTING)
        if kind == "transformers checkpoint":
            if "," in options.get("tokens", ""):
                options["tokens"] = [each.strip() for each in options["tokens"].split(",")]
            model = sources.open_transformers(source, **options, **taken("softmax"))
        else:
            opener = sources.open_tiger if kind == "TIGER run" else sources.open_python
            model = opener(source, **options)
        if model.histories is None:
            if count is None:
                raise ValueError(f"{source}: give --histories, or --users N for users 0 to N - 1")
            if taken("exclude_seen"):
                raise ValueError(f"{source}: --exclude-seen needs --histories")
            users = np.arange(count)
        else:
            users = drawn(len(model.histories), count or SAMPLE)
            if len(users) < len(model.histories):
                click.echo(f"Drew {len(users):,} of {len(model.histories):,} users.", err=True)
            if taken("exclude_seen"):
                given["exclude"] = [model.histories[user] for user in users]
        subject, table = model.scorer, model.table
    try:
        return diagnosis.diagnose(subject, table, users, **settings, **given)
    except ValueError as error:
        raise ValueError(f"{source}: {error}") from error


def _widths(text: str) -> int | list[int]:
    words = text.strip("()[] ").replace(",", " ").split()
    if not words or not all(word.isdecimal() for word in words):
        raise ValueError(f"--widths takes whole numbers, such as 50 or 50,50,50,10, not {text!r}")
    return int(words[0]) if len(words) == 1 else list(map(int, words))


def _check_outputs(outputs: list[Path | None], inputs: list[str | None]) -> None:
    taken = {Path(name).resolve() for name in inputs if name}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise ValueError(f"{path} is named twice, and would be overwritten: choose another")
        taken.add(path.resolve())
