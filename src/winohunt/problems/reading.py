"""Reads a collection."""

import json
import re
from pathlib import Path

from defusedxml import ElementTree

from winohunt.hashing import digest, file_sha256
from winohunt.problems.record import BLANK, Collection, SourceRow
from winohunt.problems.validation import occurrences, problem_from_parts


def read_collection(source: str | Path, *, format: str | None = None, encoding: str = "utf-8-sig") -> Collection:
    path = Path(source)
    read = {".jsonl": _winogrande, ".txt": _dpr, ".xml": _xml}[path.suffix]
    return Collection(path.stem, tuple(read(path, encoding)), file_sha256(path))


def _winogrande(path: Path, encoding: str) -> list[SourceRow]:
    rows = []
    for row in map(json.loads, path.read_text(encoding).splitlines()):
        before, after = row["sentence"].split(BLANK)
        problem = problem_from_parts(before, BLANK, after, [row["option1"], row["option2"]])
        label = int(row["answer"]) - 1 if row.get("answer") else None
        rows.append(SourceRow(problem, label, digest("group", re.sub(r"-[12]$", "", row["qID"])), row["qID"]))
    return rows


def _dpr(path: Path, encoding: str) -> list[SourceRow]:
    labelled = []
    for block in re.split(r"\n\s*\n", path.read_text(encoding).strip()):
        text, pronoun, options, answer = (line.strip() for line in block.split("\n"))
        candidates = [option.strip() for option in options.split(",")]
        found = occurrences(pronoun, text)
        mentioned = max((match.end() for name in candidates for match in occurrences(name, text)[:1]), default=0)
        at = next((match for match in found if match.start() >= mentioned), found[0])
        problem = problem_from_parts(text[: at.start()], at[0], text[at.end() :], candidates)
        labelled.append((problem, candidates.index(answer)))
    rows = []
    for index in range(0, len(labelled), 2):
        twins = labelled[index : index + 2]
        group_id = digest("group", sorted(problem.problem_id for problem, _ in twins))
        rows += [SourceRow(problem, label, group_id) for problem, label in twins]
    return rows


def _xml(path: Path, encoding: str) -> list[SourceRow]:
    rows = []
    for schema in ElementTree.parse(path).iter("schema"):
        before, pronoun, after = (" ".join(schema.findtext(f"text/{tag}").split()) for tag in ("txt1", "pron", "txt2"))
        candidates = [" ".join(answer.text.split()) for answer in schema.iter("answer")]
        problem = problem_from_parts(before + " ", pronoun, after if after[:1] in ".," else " " + after, candidates)
        label = ord(schema.findtext("correctAnswer").strip()[0]) - ord("A")
        rows.append(SourceRow(problem, label, digest("group", [problem.problem_id])))
    return rows
