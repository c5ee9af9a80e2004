"""A version's answers in the form that the task's organisers score."""

import csv
import io
import re

from winohunt.comve.tables import LABELS, PREDICTIONS, PROBLEMS, PredictionRow, Subtask
from winohunt.lake.store import Lake
from winohunt.lake.versions import read_version_table

_FORMULA = re.compile(r"[=+@]|-(?!\d+$)")


def write_answer_file(lake: Lake, version: str) -> str:
    """Write `id,answer` with no header, and give its path in the lake. A row without an id has its position."""
    subtask = read_version_table(lake, version, PROBLEMS.name)["subtask"][0].as_py()
    ids = {row.position: row.source_id for row in LABELS.from_arrow(read_version_table(lake, version, LABELS.name))}
    lines = io.StringIO()
    csv.writer(lines, lineterminator="\n").writerows(
        [_as_text(ids[row.position] or str(row.position)), _as_text(_answer(row, subtask))]
        for row in PREDICTIONS.from_arrow(read_version_table(lake, version, PREDICTIONS.name))
    )
    path = f"answers/{version}/subtask{subtask}_answers.csv"
    lake.write_bytes(path, lines.getvalue().encode())
    return path


def _answer(row: PredictionRow, subtask: Subtask) -> str:
    if row.answer is None:
        return row.answer_text
    return str(row.answer) if subtask in ("A", "S") else chr(ord("A") + row.answer)


def _as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell
