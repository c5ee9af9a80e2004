"""The settings of the Winograd task."""

from typing import Literal

from pydantic import Field

from winohunt.hunting.settings import Hunt
from winohunt.pipeline.settings import Section, Shards
from winohunt.winograd.psl.settings import Psl
from winohunt.winograd.scoring.settings import Lm


class Knowledge(Section):
    model: str = "cross-encoder/nli-deberta-v3-xsmall"
    """The NLI model: a Hugging Face name or a folder. Its config must have the label `entailment`."""
    parsed: int = Field(default=100, ge=0)
    """How many of a problem's snippets are parsed, so that those that align go to the NLI model first."""
    shortlist: int = Field(default=15, ge=1)
    """The most snippets of a problem that the NLI model judges."""
    limit: int = Field(default=10, ge=1)
    """The most texts that are kept as a problem's knowledge."""


class Alignment(Section):
    method: Literal["grammar", "paper"] = "grammar"
    """Who is who in a text: by person, number and gender, with all the rules; or by BERT, with the paper's one."""
    similarity_model: str = "google-bert/bert-base-uncased"
    """The model whose vectors give `similar` in the paper's method."""


class Settings(Section):
    lm: Lm = Lm()
    hunt: Hunt = Hunt()
    knowledge: Knowledge = Knowledge()
    alignment: Alignment = Alignment()
    psl: Psl = Psl()
    shards: Shards = Shards()
