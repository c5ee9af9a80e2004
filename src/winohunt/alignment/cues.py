"""Cues: marks of how far a text's evidence can be trusted. Each has a fitted factor, the setting `psl.cue_<name>`."""

from collections.abc import Sequence

from winohunt.alignment.matching import Aligned
from winohunt.alignment.mentions import Mentions
from winohunt.alignment.roles import Role
from winohunt.language.wordnet import commonness

_LINKS = {
    word: link
    for link, words in {
        "cause": "because since as",
        "result": "so therefore thus",
        "contrast": "but yet however although though",
        "sequence": "and then after before when until while if unless",
    }.items()
    for word in words.split()
}
_TURNED = {"cause": "result", "result": "cause"}


def link_between(first: Role, second: Role) -> str | None:
    """How the second predicate's clause bears on the first's, whichever of them the connective opens."""
    if first.connective == second.connective:
        return None
    if link := _LINKS.get(second.connective or ""):
        return link
    link = _LINKS[first.connective or ""]
    return _TURNED.get(link, link)


def cues_of(
    mentions: Mentions, text_roles: Sequence[Role], pronoun: Aligned, candidate: Aligned | None = None
) -> tuple[str, ...]:
    own, other = pronoun.own, pronoun.other
    aligned = [each for each in (pronoun, candidate) if each]
    arguments = _arguments(mentions.roles, own)
    shared = arguments & _arguments(text_roles, other)
    used = {each.own.predicate for each in aligned} | {each.other.head for each in aligned} | shared
    marks = {
        "adjective": own.word_class == "adjective",
        "rare_predicate": commonness(own.predicate) < 0.3,
        "common_predicate": any(commonness(each.own.predicate) > 0.6 for each in aligned),
        "same_argument": bool(shared),
        "other_argument": bool(arguments) and not shared,
        "causal": _LINKS.get(own.connective or "") == "cause",
        "shared_word": bool(_content(mentions.roles) & _content(text_roles) - used),
    }
    if candidate:
        held = candidate.other
        first, last = sorted((held.predicate_start, other.predicate_start))
        people = [role for role in text_roles if role.predicate_start == held.predicate_start and _is_person(role)]
        link = link_between(candidate.own, own)
        marks |= {
            "two_people": len({role.role for role in people}) > 1,
            "same_link": link is not None and link == link_between(held, other),
            "far_apart": any(first < role.predicate_start < last and role.word_class == "verb" for role in text_roles),
        }
    return tuple(name for name, is_marked in marks.items() if is_marked)


def _arguments(roles: Sequence[Role], of: Role) -> set[str]:
    """The main words of the predicate's other arguments, pronouns aside."""
    return {
        role.head
        for role in roles
        if role.predicate_start == of.predicate_start and role != of and role.role != "circumstance" and _is_word(role)
    }


def _content(roles: Sequence[Role]) -> set[str]:
    words = {role.predicate for role in roles} | {role.head for role in roles if _is_word(role)}
    return {word for word in words if commonness(word) < 0.6}


def _is_word(role: Role) -> bool:
    return not (role.entity or "").startswith(("pronoun", "speaker", "hearer"))


def _is_person(role: Role) -> bool:
    return role.entity is not None and (role.entity.startswith("name") or role.entity.endswith(("male", "person")))
