"""A table as CSV, Markdown and LaTeX."""

from pathlib import Path

import pandas as pd

from recsight.storage import replacing


def export_table(table: pd.DataFrame, stem: Path) -> None:
    """Write STEM.csv, STEM.md and STEM.tex."""
    flat = table.reset_index()
    latex = flat.style.hide().format(escape="latex", precision=4, na_rep="")
    texts = {
        ".csv": flat.map(_never_a_formula).to_csv(index=False, lineterminator="\n"),
        ".md": as_markdown(table) + "\n",
        ".tex": latex.format_index(escape="latex", axis="columns").to_latex(hrules=True),
    }
    for suffix, text in texts.items():
        with replacing(stem.with_name(stem.name + suffix)) as scratch:
            scratch.write_text(text, encoding="utf-8")


def as_markdown(table: pd.DataFrame) -> str:
    flat = table.reset_index().astype(object)
    cells = flat.where(flat.notna(), "").map(lambda cell: str(cell).replace("|", r"\|"))
    return cells.to_markdown(index=False, disable_numparse=True)


def _never_a_formula(cell: object) -> object:
    """A spreadsheet runs text that starts with one of these signs, unless a quote comes first."""
    risky = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if risky else cell
