"""The facts about a pronoun and a possible antecedent that the ranker weighs. Each fact is a name."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from winohunt.winograd.proposing.records import Entity, Mention, Phrase, Pronoun

# Above this probability, an earlier pronoun is taken to have had an antecedent.
ANCHORED = 0.7
_DISTANCES = (3, 6, 10, 16, 25, 40, 64)
_LEANINGS = (-0.15, -0.07, -0.02, 0.02, 0.07, 0.15)
_SUBJECTS = ("main_subject", "subject")


def describe_none(pronoun: Pronoun) -> list[str]:
    """The option that the pronoun refers to nothing that was found."""
    return ["none", f"none {_family(pronoun)}"]


def describe_mention(pronoun: Pronoun, mention: Mention, entity: Entity, rivals: Sequence[Phrase]) -> list[str]:
    """`rivals` are the phrases of all the options that agree with the pronoun."""
    family = _family(pronoun)
    number = "list" if mention.is_list else "plural" if mention.is_plural else "singular"
    # The recogniser often misjudges a bare surname, so the kind of the entity's first mention counts.
    kind = "name" if "name" in (entity.first.kind, mention.kind) else mention.kind
    facts = [f"{family} {kind}", f"{family} {number}", f"mentions {min(entity.count, 4)}"]
    if family == "they" and number == "singular":
        facts.append(f"they singular {kind}")
    if family == "he/she" and entity.gender:
        facts.append("stated gender")
    elif family == "he/she" and mention.is_name:
        leaning = entity.first.leaning * (1 if pronoun.family == "she" else -1)
        length = "full" if len(entity.first.words) > 1 else "short"
        facts.append(f"{length} name leans {bisect_right(_LEANINGS, leaning)}")
    if mention.is_name:
        form = "article" if mention.wording.startswith("the ") else "full" if len(mention.words) > 1 else "short"
        facts += [f"{family} {form} name", f"{family} {form} name of {kind}"]
    if family == "he/she" and entity.pronoun_family not in (None, pronoun.family):
        facts.append("called by the other gender")
    if mention.is_name and family == "they" and mention.wording.endswith("s"):
        facts.append("they name in s")
    if mention.is_indefinite:
        facts.append(f"{family} indefinite")
    return [*facts, *_relations(pronoun, mention.phrase, rivals)]


def describe_earlier(pronoun: Pronoun, earlier: Pronoun, certainty: float, rivals: Sequence[Phrase]) -> list[str]:
    """The option that the pronoun refers to whatever an earlier pronoun did.

    `certainty` is the probability that the earlier pronoun had an antecedent at all.
    """
    gap = min(pronoun.phrase.sentence.number - earlier.phrase.sentence.number, 2)
    facts = ["chain", f"chain {gap} sentences back", f"chain is {'anchored' if certainty > ANCHORED else 'loose'}"]
    if not any(earlier.phrase.position < rival.position < pronoun.phrase.position for rival in rivals):
        facts.append("chain is unbroken")
    return [*facts, *_relations(pronoun, earlier.phrase, rivals)]


def _family(pronoun: Pronoun) -> str:
    return "he/she" if pronoun.family in ("he", "she") else pronoun.family


def _relations(pronoun: Pronoun, other: Phrase, rivals: Sequence[Phrase]) -> Iterator[str]:
    here, case = pronoun.phrase, "object" if pronoun.case == "reflexive" else pronoun.case
    gap = here.sentence.number - other.sentence.number
    is_after = other.position > here.position
    where = "after" if is_after else "earlier" if gap else "same"
    yield f"{min(gap, 4)} sentences back"
    yield f"{where} {other.role}"
    yield f"{where} {other.role} for {case}"
    yield f"{'after' if is_after else 'before'} by {bisect_right(_DISTANCES, abs(here.position - other.position))}"
    if not is_after:
        between = [rival for rival in rivals if other.position < rival.position < here.position]
        yield f"{min(len(between), 5)} rivals between"
        yield f"{min(sum(rival.role in _SUBJECTS for rival in between), 2)} subjects between"
        if _family(pronoun) == "he/she":
            yield f"he/she {where} {other.role}"
    if not any(rival.sentence is other.sentence and rival.position < other.position for rival in rivals):
        yield f"{where} first in its sentence"
    if other.is_bracketed != here.is_bracketed:
        yield "across brackets"
    if other.sentence.paragraph != here.sentence.paragraph:
        yield "across paragraphs"
    if other.is_quoted and not here.is_quoted:
        yield "in a quotation"
    if not gap:
        yield from _binding(pronoun, other, rivals, where)


def _binding(pronoun: Pronoun, other: Phrase, rivals: Sequence[Phrase], where: str) -> Iterator[str]:
    """How two phrases of one sentence stand to each other in its parse."""
    here, case = pronoun.phrase, "object" if pronoun.case == "reflexive" else pronoun.case
    if other.position in here.ancestors:
        yield f"{where} above the {case}"
    elif other.governor in here.ancestors:
        height = here.ancestors.index(other.governor)
        role = "subject" if other.role in _SUBJECTS else "argument"
        has_nearer = any(rival.role in _SUBJECTS and rival.governor in here.ancestors[:height] for rival in rivals)
        yield f"{where} {'outer' if has_nearer else 'nearest'} {role} over the {case}"
    if other.governor == here.governor and pronoun.case != "reflexive":
        yield f"{where} shares a head with the {case}"
    if where == "after" and here.governor in other.ancestors:
        yield f"under the head of the {case}"
