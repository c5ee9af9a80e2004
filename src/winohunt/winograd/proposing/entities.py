"""Merges the mentions of one person or thing: "Ann Lee" and "Lee", "a red jug" and "the jug"."""

from winohunt.winograd.proposing.records import Entity, Mention

_REMEMBERED = 200


class Entities:
    """The entities mentioned most recently, so that memory does not grow with the text."""

    def __init__(self) -> None:
        self._recent: dict[Entity, None] = {}

    def add(self, mention: Mention) -> Entity:
        """The entity that a mention refers to, which is a new one unless an earlier mention matches."""
        matches = [entity for entity in reversed(self._recent) if _is_same(entity, mention)]
        exact = [entity for entity in matches if mention.words in (entity.first.words, entity.latest.words)]
        # A bare surname that fits two people is left as an entity of its own.
        if exact or len(matches) == 1 or (matches and not mention.is_name):
            entity = (exact or matches)[0]
            entity.latest, entity.count = mention, entity.count + 1
            del self._recent[entity]
        else:
            entity = Entity(mention, mention)
        entity.gender = entity.gender or mention.gender
        self._recent[entity] = None
        if len(self._recent) > _REMEMBERED:
            del self._recent[next(iter(self._recent))]
        return entity


def _is_same(entity: Entity, mention: Mention) -> bool:
    first = entity.first
    if mention.words[-1] not in first.words or first.is_name != mention.is_name:
        return False
    if mention.gender and entity.gender not in (None, mention.gender):  # "Mr. Lee" and "Mrs. Lee"
        return False
    if mention.words == first.words:
        return mention.is_name or not mention.is_indefinite or mention.wording == first.wording == mention.phrase.text
    # A later mention may be shorter than the first. A longer one ("Lee", then "Ann Lee") introduces someone else.
    if not set(mention.words) < set(first.words) or mention.is_plural != first.is_plural:
        return False
    if mention.is_name:  # "York" is not "the University of York"
        return first.kind == "name" or (first.kind != "place" and "of" not in first.words and mention.kind != "place")
    is_later = mention.phrase.sentence.number > entity.latest.phrase.sentence.number
    return is_later and not mention.is_indefinite and mention.words[-1] == first.words[-1]
