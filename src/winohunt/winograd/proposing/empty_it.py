"""Recognises the "it" that refers to nothing: "it rains", "it is late", "it seems that", "it was Ann who"."""

from typing import TYPE_CHECKING

from winohunt.winograd.proposing.grammar import SUBJECTS, child

if TYPE_CHECKING:
    from spacy.tokens import Token


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_WEATHER_VERBS = frozenset({"rain", "snow", "hail", "sleet", "drizzle", "thunder"})
_WEATHER_AND_TIME = _words(
    """raining snowing rainy snowy sunny cloudy windy foggy misty stormy overcast humid time o'clock o’clock noon
    midnight midday morning afternoon evening night dawn dusk daytime spring summer autumn winter monday tuesday
    wednesday thursday friday saturday sunday"""
)
# These describe things too ("the soup is cold"), so they count only beside a word such as "outside".
_AMBIENT = frozenset({"cold", "hot", "warm", "cool", "chilly", "freezing", "dark", "light", "late", "early"})
_SETTINGS = frozenset({"outside", "outdoors", "here", "today", "tonight", "yesterday", "out", "already", "night"})
_LINKING_VERBS = frozenset({"be", "become", "get", "grow", "seem", "appear", "remain", "prove", "feel"})
_RAISING_VERBS = frozenset({"seem", "appear", "happen", "turn", "follow", "matter", "occur", "emerge", "transpire"})
_ASPECT_VERBS = frozenset({"start", "begin", "stop", "keep", "continue", "go", "seem", "appear"})
# "It is wise to wait" is empty. "It is hard to lift" is not, because "it" is what is lifted; "it is hard to lift
# the box" is empty again.
_JUDGEMENTS = _words(
    """important necessary possible impossible essential vital crucial wise unwise advisable best better common
    usual unusual customary normal illegal legal rude polite wrong right fair unfair natural reasonable sensible
    pointless useless mandatory"""
)
_TOUGH = _words(
    """easy hard difficult tough simple good bad nice great fun safe dangerous expensive cheap useful helpful
    convenient pleasant interesting"""
)
_CLAUSE_OPENERS = frozenset({"that", "whether", "how", "why", "what", "who"})
_FEELINGS = frozenset({"sorry", "sad", "happy", "glad", "afraid", "sure", "aware", "angry", "worried", "confident"})


def is_empty_it(token: "Token") -> bool:
    if token.lower_ != "it":
        return False
    head = token.head
    if token.dep_ == "expl":
        return True
    if token.dep_ not in SUBJECTS:
        return False
    if head.pos_ in ("ADJ", "NOUN") and head.dep_ == "ccomp":  # "they made it clear that ..."
        is_followed = token.doc[head.i + 1 : head.i + 2].text in ("that", "whether")
        return is_followed or _has_postponed_infinitive(head, head.head)
    while head.lemma_ in _ASPECT_VERBS and (verb := child(head, "xcomp")) is not None:
        head = verb
    if head.lemma_ in _WEATHER_VERBS:
        return True
    predicate = child(head, "acomp", "attr", "oprd")
    if head.lemma_ in _LINKING_VERBS and predicate is not None:
        return _is_weather_or_time(predicate, head) or _is_cleft(predicate, head) or _is_postponing(predicate, head)
    if token.dep_ == "nsubjpass" or head.lemma_ in _RAISING_VERBS:  # "it is said that", "it turns out that"
        return any(each.dep_ == "ccomp" and each.i > head.i for each in head.children) or _has_as_if(head)
    if head.lemma_ in ("take", "cost"):  # "it took an hour to paint the door"
        return any(_is_complete_infinitive(each) for each in head.subtree if each.i > head.i)
    return head.lemma_ in ("look", "sound", "feel") and _has_as_if(head)


def _is_weather_or_time(predicate: "Token", verb: "Token") -> bool:
    if predicate.lower_ in _WEATHER_AND_TIME:
        return True
    if predicate.lower_ not in _AMBIENT:
        return False
    is_dusk = verb.lemma_ in ("get", "grow") and predicate.lower_ in ("dark", "late")
    return is_dusk or any(each.lower_ in _SETTINGS for each in verb.doc[predicate.i : predicate.i + 4])


def _is_cleft(predicate: "Token", verb: "Token") -> bool:
    clause = child(verb, "ccomp", "relcl") or child(predicate, "relcl")
    if predicate.pos_ not in ("PROPN", "PRON") or clause is None or clause.i < predicate.i:
        return False
    return clause.left_edge.lower_ in ("who", "that", "whom")


def _is_postponing(predicate: "Token", verb: "Token") -> bool:
    """Whether the true subject is a clause at the end, as in "it is clear that she left"."""
    if any(each.lower_ in ("so", "too", "such", "enough") for each in predicate.children):  # "so big that it fell"
        return False
    if predicate.lower_ in _FEELINGS:
        return False
    return _has_that_clause(verb) or _has_that_clause(predicate) or _has_postponed_infinitive(predicate, verb)


def _has_that_clause(head: "Token") -> bool:
    return any(
        each.dep_ in ("ccomp", "acl") and each.i > head.i and each.left_edge.lower_ in _CLAUSE_OPENERS
        for each in head.children
    )


def _has_postponed_infinitive(predicate: "Token", verb: "Token") -> bool:
    infinitives = [each for each in (*verb.rights, *predicate.rights) if _is_infinitive(each)]
    if predicate.lower_ in _JUDGEMENTS:
        return bool(infinitives)
    return (predicate.lower_ in _TOUGH or predicate.pos_ == "NOUN") and any(
        _is_complete_infinitive(each) for each in infinitives if each.head == verb or predicate.pos_ != "NOUN"
    )


def _is_infinitive(token: "Token") -> bool:
    return token.tag_ == "VB" and any(each.tag_ == "TO" for each in token.lefts)


def _is_complete_infinitive(token: "Token") -> bool:
    return _is_infinitive(token) and child(token, "dobj", "ccomp", "xcomp", "attr", "acomp") is not None


def _has_as_if(verb: "Token") -> bool:
    return verb.doc[verb.i + 1 : verb.i + 3].text.lower() in ("as if", "as though")
