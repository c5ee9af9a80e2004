"""The `psl` settings. `auto` is the value that `winohunt train` fitted."""

from typing import Annotated, Literal

from pydantic import Field

from winohunt.pipeline.settings import Section

Weight = Annotated[float, Field(ge=0, le=1e6)] | Literal["auto"]


class Psl(Section):
    loss: Literal["squared", "linear"] = "squared"
    """How a ground rule's distance from satisfaction counts."""
    w_lm: float = Field(default=1.0, gt=0, le=1e6)
    """The weight of the language model's two rules."""
    w_knowledge: Weight = "auto"
    """Multiplies the weight of every knowledge rule. It changes no vote, only how far a vote moves the beliefs."""
    margin: Weight = "auto"
    """The knowledge abstains unless its favourite leads by more than this, before `psl.w_knowledge` is applied."""
    temperature: Annotated[float, Field(gt=0, le=1e6)] | Literal["auto"] = "auto"
    """Divides the language model's scores before inference, which calibrates it. Its own answer stays the same."""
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
    cue_same_argument: Weight = "auto"
    """Multiplies it when the pronoun's predicate has another argument that is the same in both."""
    cue_one_mention: Weight = "auto"
    """Multiplies it when one word of the text holds both roles, as in "She laughed and left"."""
    cue_several_predicates: Weight = "auto"
    """Multiplies it when the pronoun has several predicates, of which a text matches one."""
    cue_object: Weight = "auto"
    """Multiplies it when the pronoun is not its predicate's subject."""
    cue_named_rival: Weight = "auto"
    """Multiplies a noun's evidence when another candidate has no noun to be sought by."""
    cue_blank: Weight = "auto"
    """Multiplies it when the problem has a blank. WinoGrande's were filtered so that associations mislead."""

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
