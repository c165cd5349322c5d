"""A diagnosis in words and tables, for the terminal and for the HTML report alike."""

import textwrap
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from tabulate import tabulate

if TYPE_CHECKING:
    from recsight.diagnosis.result import Diagnosis, Trial

FEW_USERS = 500
LINE = 96


@dataclass(frozen=True)
class Section:
    title: str
    text: str
    header: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    bars: list[float] = field(default_factory=list)  # a share from 0 to 1 for each row


def summary(found: "Diagnosis") -> str:
    parts = [textwrap.fill(verdict(found), LINE), textwrap.fill(protocol(found), LINE)]
    for section in sections(found):
        parts.append(f"{section.title.upper()}\n{textwrap.fill(section.text, LINE)}")
        if section.rows:
            table = tabulate(section.rows, section.header, disable_numparse=True)
            parts.append(textwrap.indent(table, "  "))
    return "\n\n".join(parts)


def verdict(found: "Diagnosis") -> str:
    before, after = found.held_out["current"], found.recommended
    low, high = after.gain_interval
    spending = f"with a budget of {after.budget:,} in place of {before.budget:,}"
    change = (
        f"On held-out users, Search Recall@{found.k} goes from {before.search_recall:.4f} to "
        f"{after.search_recall:.4f} "
        + ("at the same budget" if after.budget == before.budget else spending)
    )
    if low > 0:
        return f"Use widths {after.widths}. {change}."
    if after.budget < before.budget:
        cost = "a clear loss" if high < 0 else "no clear loss"
        return f"The best widths found for that budget are {after.widths}. {change}: {cost}."
    if not sum(found.current.lost_at_step):
        advice = f"Widths {before.widths} lose nothing for these users."
    else:
        advice = f"Tuning found nothing clearly better than the current widths, {before.widths}."
    if cheaper := found.held_out.get("cheaper"):
        advice += (
            f" To save work, {cheaper.widths} has a held-out Search Recall@{found.k} of "
            f"{cheaper.search_recall:.4f} at a budget of {cheaper.budget:,}, against "
            f"{before.search_recall:.4f} at {before.budget:,}."
        )
    return advice


def protocol(found: "Diagnosis") -> str:
    recording = found.recording
    seen = "excluded" if recording.seen_excluded else "left in"
    text = (
        f"{len(recording):,} users, exact top {found.k}, softmax over the {recording.softmax}, "
        f"seen items {seen}. Intervals are 95%, over users."
    )
    if len(recording) < FEW_USERS:
        text += f" With under {FEW_USERS} users, tuning and intervals are rough."
    return text


def sections(found: "Diagnosis") -> list[Section]:
    every = (_losses, _schedules, _latency, _frontier, _shared_codes)
    return [section for make in every if (section := make(found))]


def _losses(found: "Diagnosis") -> Section:
    title, current = "Where the beam loses", found.current
    text = (
        f"Widths {current.widths} have a Search Recall@{found.k} of {_recall(current)}, and "
        f"{current.intact:.1%} of users get their exact top {found.k}."
    )
    lost = np.array(current.lost_at_step)
    if not lost.any():
        return Section(title, text)
    shares = (lost / lost.sum()).tolist()
    rows = [
        [f"Step {step}", f"{width:,}", f"{count:,}", f"{share:.1%}"]
        for step, (width, count, share) in enumerate(
            zip(current.widths, lost, shares, strict=True), start=1
        )
    ]
    return Section(title, text, ["First pruned at", "Width", "Items lost", "Share"], rows, shares)


def _schedules(found: "Diagnosis") -> Section:
    text = (
        f"Tuned on {len(found.tuning_users):,} users, and scored here on the other "
        f"{len(found.held_out_users):,}. Same list is the share of them whose top {found.k} stays "
        "as it is now, in order."
    )
    if any(low < high for low, high in (trial.same_top_k for trial in found.held_out.values())):
        text += " It is a range, as a recording can't say what replaces a lost item."
    if "cheaper" in found.held_out:
        text += " Cheaper is the least budget that matched the current widths in tuning."
    low, high = found.recommended.gain_interval
    text += f" Recommended gains {found.recommended.gain:+.4f} ({low:+.4f} to {high:+.4f})."
    rows = [
        [name.title(), str(trial.widths), f"{trial.budget:,}", _recall(trial), _same(trial)]
        for name, trial in found.held_out.items()
    ]
    header = ["Schedule", "Widths", "Budget", f"Search Recall@{found.k}", "Same list"]
    return Section("Schedules", text, header, rows)


def _latency(found: "Diagnosis") -> Section:
    if found.latency is None:
        return Section("Latency", "Not measured: that takes a model, and some users to time.")
    first = found.latency.iloc[0]
    text = (
        f"Milliseconds a user on this machine, for {first['users']:.0f} held-out users: one "
        f"request at a time, and in batches of {first['batch_size']:.0f}. This is Recsight's own "
        "search, so time your server too."
    )
    rows = [
        [str(name).title(), f"{row['prefixes']:,.0f}"]
        + [f"{row[column]:,.2f}" for column in ("median_ms", "p95_ms", "batched_ms")]
        for name, row in found.latency.iterrows()
    ]
    header = ["Decoder", "Prefixes expanded", "Median", "95th percentile", "Batched"]
    return Section("Latency", text, header, rows)


def _frontier(found: "Diagnosis") -> Section:
    rows = [
        [f"{budget:,}", str(widths), f"{tuning:.4f}", f"{held_out:.4f}"]
        for budget, widths, tuning, held_out in found.frontier.to_numpy()
    ]
    text = f"The best widths found for each budget, and their Search Recall@{found.k}."
    return Section("Frontier", text, ["Budget", "Widths", "Tuning users", "Held-out users"], rows)


def _shared_codes(found: "Diagnosis") -> Section | None:
    codes = found.codes
    if codes is None or not codes.sharing:
        return None
    examples = "; ".join(" and ".join(map(repr, ids)) for ids in codes.examples)
    return Section(
        "Shared codes",
        f"{codes.sharing:,} of {codes.items:,} items share a code with another, such as "
        f"{examples}. The search ran over the {codes.distinct:,} distinct codes, so a shared code "
        f"takes one place in the beam and in the top {found.k}.",
    )


def _recall(trial: "Trial") -> str:
    return "{:.4f} ({:.4f} to {:.4f})".format(trial.search_recall, *trial.interval)


def _same(trial: "Trial") -> str:
    return " to ".join(dict.fromkeys(f"{share:.1%}" for share in trial.same_top_k))
