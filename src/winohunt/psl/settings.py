"""The `psl` settings. `auto` is the value that `winohunt train` fitted."""

from typing import Annotated, Literal

from pydantic import Field

from winohunt.pipeline.settings import Section

Weight = Annotated[float, Field(ge=0, le=1e6)] | Literal["auto"]


class Psl(Section):
    loss: Literal["squared", "linear"] = "squared"
    """How a ground rule's distance from satisfaction counts."""
    w_lm: float = Field(1.0, gt=0, le=1e6)
    """The weight of the language model's two rules."""
    w_knowledge: Weight = "auto"
    """Multiplies the weight of every knowledge rule. It changes no vote, only how far a vote moves the beliefs."""
    margin: Weight = "auto"
    """The knowledge abstains unless its favourite leads by more than this, before `psl.w_knowledge` is applied."""
    temperature: Annotated[float, Field(gt=0, le=1e6)] | Literal["auto"] = "auto"
    """Divides the logarithms of the beliefs, to give `confidence`. It changes no answer."""
    repeats: Literal["root", "sum"] = "root"
    """Whether the texts on one side weigh the square root of their sum, or the sum itself."""
    w_pair: Weight = "auto"
    """One entity of a text holds both the candidate's role and the pronoun's."""
    w_synonym: Weight = "auto"
    """The same, where a predicate is matched by a WordNet synonym."""
    w_noun: Weight = "auto"
    """The candidate's own noun holds the pronoun's role in a text."""
    w_like_noun: Weight = "auto"
    """A noun that is like the candidate's holds the pronoun's role in a text."""
    w_negation: Weight = "auto"
    """As `pair` or `noun`, but only one of the two denies a predicate: a rule against the candidate."""
    w_antonym: Weight = "auto"
    """As `pair` or `noun`, but the text has the opposite of a predicate: a rule against the candidate."""
    w_contrast: Weight = "auto"
    """As `pair`, but only one of the two joins its clauses by a word like `although`: a rule against the candidate."""
    cue_adjective: Weight = "auto"
    """Multiplies a rule's weight when the pronoun's predicate is an adjective."""
    cue_rare_predicate: Weight = "auto"
    """Multiplies it when the pronoun's predicate is a rare word."""
    cue_common_predicate: Weight = "auto"
    """Multiplies it when either predicate is among the commonest words."""
    cue_same_argument: Weight = "auto"
    """Multiplies it when the pronoun's predicate has another argument that is the same in both."""
    cue_other_argument: Weight = "auto"
    """Multiplies it when the problem gives that predicate an argument that the text lacks."""
    cue_two_people: Weight = "auto"
    """Multiplies it when the candidate's predicate has two people in the text, as in "I thanked her"."""
    cue_causal: Weight = "auto"
    """Multiplies it when the problem gives the pronoun's clause as a cause."""
    cue_same_link: Weight = "auto"
    """Multiplies it when the problem and the text join their clauses alike."""
    cue_far_apart: Weight = "auto"
    """Multiplies it when other verbs stand between the text's two predicates."""
    cue_shared_word: Weight = "auto"
    """Multiplies it when the text has a further noun, verb or adjective of the problem."""

    def fitted(self, name: str) -> float:
        """A setting whose `auto` has been resolved."""
        return float(getattr(self, name))

    def filled_from(self, fit: "Psl") -> "Psl":
        return self.model_copy(update={name: value for name, value in fit if getattr(self, name) == "auto"})


RULES = tuple(
    name.removeprefix("w_")
    for name in Psl.model_fields
    if name.startswith("w_") and name not in ("w_lm", "w_knowledge")
)
CUES = tuple(name.removeprefix("cue_") for name in Psl.model_fields if name.startswith("cue_"))
