"""What became of each text that was found for a Winograd problem."""

from collections.abc import Iterator
from dataclasses import replace

from winohunt.pipeline.explanation import Alignment, FoundText, Mark, Role, Rule, apart, link_of
from winohunt.pipeline.graph import Case
from winohunt.winograd import tables as declared
from winohunt.winograd.tables import AlignmentRow


def found_texts(case: Case) -> tuple[FoundText, ...]:
    """Evidence by its weight, then the other knowledge, then quotations of a problem, and then the rest."""
    origins = {row.text_id: row for row in reversed(case.rows(declared.SNIPPETS))}
    entailments = {row.text_id: row.entailment for row in case.rows(declared.ENTAILMENTS)}
    ranks = {row.text_id: row.rank for row in case.rows(declared.KNOWLEDGE)}
    ordered: list[tuple[tuple[float, ...], FoundText]] = []
    for row in case.rows(declared.SCREENED):
        origin, entailment = origins[row.text_id], entailments.get(row.text_id)
        note = row.reason or ("not shortlisted" if entailment is None else "less like the problem than those kept")
        address = origin.address
        text = FoundText(
            row.text, "dropped", note, origin.source, address, link_of(address), origin.licence, entailment
        )
        if row.text_id in ranks:
            text = _as_knowledge(text, row.text_id, case)
            weight = sum(rule.weight or 0 for rule in text.rules)
            ordered.append(((0, -weight, not text.rules, not text.alignments, ranks[row.text_id]), text))
        else:
            ordered.append(((1, row.is_kept, entailment is None, row.rank), text))
    return tuple(text for _, text in sorted(ordered, key=lambda pair: pair[0]))


def _as_knowledge(text: FoundText, text_id: str, case: Case) -> FoundText:
    aligned = [row for row in case.rows(declared.ALIGNMENTS) if row.text_id == text_id]
    held = {(row.text_predicate, row.role, row.entity_start) for row in aligned}
    rules = tuple(_rules(text_id, case))
    return replace(
        text,
        status="evidence" if rules else "kept",
        note="" if rules else "aligned, but no rule follows" if aligned else "does not align",
        marks=apart(
            Mark(row.entity_start, row.entity_start + len(row.entity), row.candidate, row.candidate is None)
            for row in aligned
        ),
        roles=tuple(
            Role(row.question, row.answer, (row.predicate, row.role, row.start) in held)
            for row in case.rows(declared.ROLES)
            if row.text_id == text_id
        ),
        alignments=tuple(
            dict.fromkeys(Alignment(row.mention, row.entity, _role(row), row.candidate) for row in aligned)
        ),
        rules=rules,
    )


def _role(row: AlignmentRow) -> str:
    predicates = " / ".join(dict.fromkeys((row.predicate, row.text_predicate)))
    return f"{row.role} of {predicates}"


def _rules(text_id: str, case: Case) -> Iterator[Rule]:
    grounded = {
        (row.rule, row.candidate, row.is_against): (row.formula, row.weight, row.loss)
        for row in case.rows(declared.GROUNDINGS)
        if row.text_id == text_id
    }
    for row in case.rows(declared.EVIDENCE):
        if row.text_id == text_id:
            formula, weight, loss = grounded.get((row.rule, row.candidate, row.is_against), (None, None, None))
            yield Rule(row.rule, row.candidate, row.body, row.is_against, formula, weight, loss, row.cues)
