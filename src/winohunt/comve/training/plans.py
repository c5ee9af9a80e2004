"""Each architecture's recipe, and the options that change it. Imports no torch."""

import math
import random
from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass
from typing import Literal

from winohunt.comve.models.card import Architecture, Plan
from winohunt.comve.reading import Example, Examples
from winohunt.comve.tables import Subtask
from winohunt.errors import InputError
from winohunt.hashing import digest
from winohunt.models.hub import resolve_model
from winohunt.terminal import note


@dataclass(frozen=True)
class Options:
    """None stands for the architecture's own value."""

    architecture: Architecture | None = None
    base: str | None = None
    epochs: int | None = None
    batch_size: int | None = None
    learning_rate: float | None = None
    layers: int | None = None
    rank: int | None = None
    folds: int = 1
    precision: Literal["float32", "bfloat16"] = "float32"
    seed: int = 0


_OURS = Options("lora", "FacebookAI/roberta-large", epochs=1, batch_size=24, learning_rate=4e-4, layers=14, rank=8)
_PAPERS = Options("bert-bigru", "google-bert/bert-base-uncased", epochs=3, batch_size=8, learning_rate=1e-5)
_WRITERS = Options("seq2seq", "google/flan-t5-small", epochs=1, batch_size=32, learning_rate=3e-4)
# A subtask's first architecture is its default.
_RECIPES: dict[Subtask, dict[Architecture, Options]] = {
    "A": {"lora": _OURS, **dict.fromkeys(("bert-bigru", "bert-bilstm", "bert", "bigru", "bilstm"), _PAPERS)},
    "B": {"lora": _OURS},
    "C": {"seq2seq": _WRITERS},
}


def make_plan(examples: Sequence[Example], options: Options) -> Plan:
    subtask = examples[0].problem.subtask
    architecture = options.architecture or next(iter(_RECIPES[subtask]))
    if (recipe := _RECIPES[subtask].get(architecture)) is None:
        raise InputError(f"--architecture {architecture} does not fit subtask {subtask}; leave it out")
    if recipe is not _OURS and (options.layers or options.rank or options.precision != "float32"):
        raise InputError(f"--layers, --rank and --precision concern an adapter, which {architecture} lacks; drop them")
    if options.folds > 1 and recipe is not _PAPERS:
        raise InputError("--folds makes an ensemble of one of the paper's models; add --architecture bert-bigru")
    if options.folds > len(examples):
        raise InputError(f"--folds {options.folds}, but there are {len(examples)} training rows; give fewer folds")
    if options.learning_rate is not None and not 0 < options.learning_rate < math.inf:
        raise InputError(f"--learning-rate {options.learning_rate}: give a number above 0, such as 4e-4")
    chosen = asdict(recipe) | {name: value for name, value in asdict(options).items() if value is not None}
    base = resolve_model(chosen["base"])
    return Plan.model_validate(
        chosen
        | {
            "subtask": subtask,
            "base": base.location if base.is_local else base.identity,
            "base_revision": base.revision,
            "rows": len(examples),
            "data": digest([astuple(each) for each in examples]),
        }
    )


def training_rows(train: Examples, dev: Examples, limit: int | None, seed: int) -> tuple[list[Example], list[Example]]:
    """The rows with answers: up to `limit` to train on, in a random order and with none of dev's, and dev's."""
    if train.subtask != dev.subtask:
        raise InputError(f"--dev holds subtask {dev.subtask}, not {train.subtask}; give a file of the same subtask")
    rows, dev_rows = ([each for each in part.rows if each.is_answered] for part in (train, dev))
    for part, answered, option in ((train, rows, "--answers"), (dev, dev_rows, "--dev-answers")):
        if not answered:
            raise InputError(f"{part.name}: no row has an answer; add {option} FILE")
    held_out = {each.problem.group_id for each in dev_rows}
    kept = [each for each in rows if each.problem.group_id not in held_out]
    if not kept:
        raise InputError(f"{train.name}: every row is in --dev too; give other rows there")
    if len(kept) < len(train.rows):
        note(f"Training rows left out, since they have no answer or are in --dev: {len(train.rows) - len(kept):,}")
    random.Random(seed).shuffle(kept)
    return kept[:limit], dev_rows
