"""Turns a text's alignments into findings for or against each candidate: the bodies of the PSL knowledge rules."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from winohunt.language.parser import word_similarity
from winohunt.winograd.alignment.cues import cues_of, link_between
from winohunt.winograd.alignment.entities import Entity, same_entity
from winohunt.winograd.alignment.matching import Aligned, AlignedText
from winohunt.winograd.alignment.roles import Role
from winohunt.winograd.alignment.template import Finding

# Two nouns count as similar if the cosine of their vectors is at least this.
_ALIKE = 0.55


def entity_pairs(alignments: Sequence[Aligned]) -> Iterator[tuple[Aligned, Aligned]]:
    """Pair each candidate's alignments with each of the pronoun's, unless both use the same role of the text."""
    for candidate in alignments:
        for pronoun in alignments:
            if candidate.candidate is not None and pronoun.candidate is None and candidate.other != pronoun.other:
                yield candidate, pronoun


def paper_evidence(alignments: Sequence[Aligned], similar: Callable[[Role, Role], float]) -> list[Finding]:
    """The paper's one rule. `similar` compares two different entities of the text."""
    found = []
    for candidate, pronoun in entity_pairs([each for each in alignments if each.relation != "antonym"]):
        one, other = candidate.other, pronoun.other
        is_one = one.head_start == other.head_start or one.answer.lower() == other.answer.lower()
        body = 1.0 if is_one else similar(one, other)
        found.append(Finding("pair", candidate.candidate or 0, False, one.answer, other.answer, body))
    return strongest(found)


def from_pairs(text: AlignedText) -> Iterator[Finding]:
    """Findings from one entity of the text that holds both a candidate's role and the pronoun's."""
    mentions, text_roles, alignments = text.mentions, text.roles, text.alignments
    entities = _entities(text_roles)
    for candidate, pronoun in entity_pairs(alignments):
        one, other = candidate.other, pronoun.other
        if same_entity(entities[one.head_start], entities[other.head_start], list(entities.values())) < 1:
            continue
        reversals = _reversals(candidate) + _reversals(pronoun)
        links = {link_between(candidate.problem_role, pronoun.problem_role), link_between(one, other)}
        if "contrast" in links and len(links) == 2 and None not in links:
            reversals.append("contrast")
        is_against = len(reversals) % 2 == 1
        is_exact = candidate.relation == pronoun.relation == "same"
        rule = reversals[0] if is_against else "double_reversal" if reversals else "pair" if is_exact else "synonym"
        cues = cues_of(mentions, text_roles, pronoun, candidate)
        yield Finding(rule, candidate.candidate or 0, is_against, one.answer, other.answer, 1.0, cues)


def from_nouns(text: AlignedText) -> Iterator[Finding]:
    """Findings from a candidate's noun, or a similar one, in the pronoun's role."""
    mentions, text_roles, alignments = text.mentions, text.roles, text.alignments
    for pronoun in alignments:
        held = pronoun.other
        if pronoun.candidate is not None or (held.entity or "").split()[0] not in ("noun", "name"):
            continue
        likeness = [word_similarity(head, held.head) if head else 0.0 for head in mentions.heads]
        first, second = sorted(likeness, reverse=True)[:2]
        candidate, reversals = likeness.index(first), _reversals(pronoun)
        head = mentions.heads[candidate]
        is_same = head == held.head
        if head is None or not (is_same or (first >= _ALIKE and first - second >= 0.1 and not reversals)):
            continue
        is_against = len(reversals) == 1
        is_exact = is_same and pronoun.relation == "same"
        rule = reversals[0] if is_against else "double_reversal" if reversals else "noun" if is_exact else "like_noun"
        yield Finding(rule, candidate, is_against, head, held.answer, 1.0, cues_of(mentions, text_roles, pronoun))


def _reversals(aligned: Aligned) -> list[str]:
    is_denied = aligned.problem_role.is_negated != aligned.other.is_negated
    return ["negation"] * is_denied + ["antonym"] * (aligned.relation == "antonym")


def _entities(roles: Sequence[Role]) -> dict[int, Entity]:
    predicates = defaultdict(set)
    for role in roles:
        if role.role != "owner" and role.word_class == "verb":
            predicates[role.head_start].add(role.predicate_start)
    return {
        role.head_start: Entity(
            role.head_start, role.head, kind, number, gender, frozenset(predicates[role.head_start])
        )
        for role in roles
        if role.entity
        for kind, number, gender in [role.entity.split()]
    }


def strongest(found: Iterable[Finding]) -> list[Finding]:
    """Keep the strongest finding for each rule, candidate and direction, so that a text counts only once for each."""
    best: dict[tuple[str, int, bool], Finding] = {}
    for each in sorted(found, key=lambda each: (-each.body, each.cues, each.candidate_entity, each.pronoun_entity)):
        best.setdefault((each.rule, each.candidate, each.is_against), each)
    return [best[key] for key in sorted(best)]
