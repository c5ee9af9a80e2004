"""Finds out why an answer flipped: the model, a setting, or a text that came or went."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from winohunt.pipeline.explanation import Explanation, FoundText
from winohunt.results.accounting import Pair
from winohunt.results.explainer import Explainer

# The settings and inputs that decide the model's own answer, by the start of their keys.
_MODEL_KEYS = (
    "lm.",
    "models.lm",
    "models.adapter",
    "models.partner",
    "inputs.given_scores",
    "stage_versions.lm_scores",
)
# These inputs change with any edit of the collection or of a source, so they explain no single flip.
_CONTENT_KEYS = tuple(f"inputs.{name}" for name in ("file", "problems", "labels", "user_columns"))
_MOST_NAMED = 3


@dataclass(frozen=True)
class MovedText:
    """A text that counted in only one of the two versions."""

    change: Literal["came", "went"]
    text: str
    source: str
    address: str


@dataclass(frozen=True)
class Cause:
    """`keys` are the settings or inputs to blame, as the comparison lists them. `summary` says it in words."""

    kind: Literal["model", "setting", "text"]
    summary: str
    keys: tuple[str, ...] = ()
    texts: tuple[MovedText, ...] = ()


def find_causes(
    flips: Sequence[Pair], a: Explainer, b: Explainer, settings: Collection[str], inputs: Collection[str]
) -> list[Cause]:
    """`settings` and `inputs` are the keys that differ between the two versions."""
    keys = [key for key in (*settings, *inputs) if key not in _CONTENT_KEYS]
    model_keys = [key for key in keys if key.startswith(_MODEL_KEYS)]
    # Only these flips can be due to knowledge. In the others both versions gave the model's own answer.
    disputed = [pair for pair in flips if any(each.lm_answer not in (None, each.answer) for each in pair)]
    before = {each.position: each for each in a.explain([old.position for old, _ in disputed])}
    after = {each.position: each for each in b.explain([new.position for _, new in disputed])}
    causes = []
    for old, new in flips:
        if new.position in after:
            other_settings = [key for key in settings if key not in model_keys]
            causes.append(_cause(before[old.position], after[new.position], model_keys, other_settings, keys))
        else:
            causes.append(_blame("model", keys if new.lm_answer is None else model_keys))
    return causes


def _cause(
    old: Explanation, new: Explanation, model_keys: Sequence[str], settings: Sequence[str], keys: Sequence[str]
) -> Cause:
    """The first of these that applies: a text that one version never found, the model, a setting, any other text."""
    moved = [*_only_in(new, old, "came"), *_only_in(old, new, "went")]
    found_by_both = {each.text for each in old.texts} & {each.text for each in new.texts}
    if texts := [each for each, is_toward in moved if is_toward and each.text not in found_by_both]:
        return _blame_texts(texts, found_by_both)
    shares = zip(old.candidates, new.candidates, strict=True)
    if model_keys and any(abs(was.probability - now.probability) > 1e-4 for was, now in shares):
        return _blame("model", model_keys)
    if settings:
        return _blame("setting", settings)
    if texts := [each for each, is_toward in moved if is_toward] or [each for each, _ in moved]:
        return _blame_texts(texts, found_by_both)
    return _blame("setting", keys)


def _only_in(one: Explanation, other: Explanation, change: Literal["came", "went"]) -> Iterator[tuple[MovedText, bool]]:
    """The texts that bore on the answer of `one` and not of `other`, each with whether it supports that of `one`."""
    in_other = {each.text for each in other.texts if each.bears_on_answer}
    for each in one.texts:
        if each.bears_on_answer and each.text not in in_other:
            yield MovedText(change, each.text, each.source, each.address), _supports(each, one.answer)


def _supports(text: FoundText, answer: int | None) -> bool:
    if text.effect is not None:  # the rules of a fact are those of the whole reading, for every candidate
        return text.candidate == answer
    return any((rule.candidate == answer) != rule.is_against for rule in text.rules if rule.weight)


def _blame_texts(texts: Sequence[MovedText], found_by_both: Collection[str]) -> Cause:
    verbs = {"came": "began to count", "went": "ceased to count"}
    named = [
        f"a text {verbs[each.change] if each.text in found_by_both else each.change}: “{each.text}” ({each.address})"
        for each in texts
    ]
    return Cause("text", _first_few(named, "; "), texts=tuple(texts))


def _blame(kind: Literal["model", "setting"], keys: Sequence[str]) -> Cause:
    subject = "the model" if kind == "model" else "a setting"
    return Cause(kind, f"{subject}: {_first_few(keys, ', ')}" if keys else subject, tuple(keys))


def _first_few(names: Sequence[str], separator: str) -> str:
    more = [f"and {len(names) - _MOST_NAMED} more"] if len(names) > _MOST_NAMED else []
    return separator.join([*names[:_MOST_NAMED], *more])
