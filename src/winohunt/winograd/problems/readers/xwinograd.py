"""XWinograd (Tikhonov and Ryabinin, 2021): a TSV file with no header, whose spans count tokens. English is read."""

import json
import re
from dataclasses import replace

from winohunt.tabular import Row, RowError, headless
from winohunt.tabular.faults import BadRow, parse_each, quoted
from winohunt.tabular.files import UserFile
from winohunt.tabular.headers import Header
from winohunt.winograd.problems.pronouns import occurrences, split_at
from winohunt.winograd.problems.readers.base import Entry, FileFormat, Reading, gather_usable, or_left_out
from winohunt.winograd.problems.validation import problem_from_parts

_COLUMNS = ("language", "source", "note", "text", "tokens", "pronoun", "candidates")
_ROW = re.compile(r'"?[a-z]{2}"? *(?:\t[^\t]*){3}(?:\t *"?\[[^\t]*){2}\t *"?\[\[')


def _read(file: UserFile) -> Reading:
    scanned = headless.scan(file, Header(set(_COLUMNS).issubset, ", ".join(_COLUMNS)), _COLUMNS)
    rows = parse_each(file, scanned, lambda row: row)
    parsed: list[Entry | BadRow] = [or_left_out(_parse)(row) for row in rows if row.text("language") == "en"]
    reading, foreign = gather_usable(parsed), len(rows) - len(parsed)
    skipped = [f"rows in languages other than English ({foreign:,}) are left out"] if foreign else []
    return replace(reading, warnings=[*skipped, *reading.warnings])


def _parse(row: Row) -> Entry:
    try:
        pronoun, (first_token, _), _ = json.loads(row.text("pronoun"))
        pronoun, words_before = pronoun.strip(), " ".join(json.loads(row.text("tokens"))[:first_token])
        options = [(name.strip(), is_right) for name, _, _, is_right in json.loads(row.text("candidates"))]
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise RowError("its tokens, pronoun or candidates are not the JSON lists of XWinograd") from None
    # Tokens do not always spell the text, so the pronoun is found by how often its word occurs before it.
    spans, earlier = occurrences(pronoun, row.text("text")), len(occurrences(pronoun, words_before))
    if earlier >= len(spans):
        raise RowError(f"the text does not have {quoted(pronoun)} where the tokens do")
    problem = problem_from_parts(*split_at(row.text("text"), *spans[earlier]), [name for name, _ in options])
    right = [index for index, (_, is_right) in enumerate(options) if is_right is True]
    if len(right) > 1:
        raise RowError("several candidates are marked right")
    return Entry(row.place, problem, right[0] if right else None, columns=row.others("(?!source$).*"))


FORMAT = FileFormat(".tsv", _read, first_line=_ROW)
