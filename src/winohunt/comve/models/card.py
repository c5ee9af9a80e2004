"""The card that describes a trained model's folder. Imports no torch."""

from importlib.resources import files
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from winohunt.comve.settings import PACKAGED
from winohunt.comve.tables import ProblemRow, Subtask
from winohunt.errors import InputError
from winohunt.evaluation.tables import MetricRow
from winohunt.models.fitted import read_json
from winohunt.models.hub import ModelRef, resolve_folder, resolve_model

PACKAGED_MODELS = Path(str(files("winohunt") / "data" / "comve"))
CARD_FILE = "comve.json"
# A folder's hash covers only those weights whose file names start with `model` or `adapter_model`.
HEAD_FILE = "model_head.safetensors"

Architecture = Literal["entail", "lora", "bert-bigru", "bert-bilstm", "bert", "bigru", "bilstm", "seq2seq"]


class Plan(BaseModel, frozen=True):
    """All that decides a training. `base` is `name@revision` or a folder, and `data` the hash of the rows."""

    subtask: Subtask
    architecture: Architecture
    base: str
    base_revision: str
    rows: int
    data: str
    epochs: int
    batch_size: int
    learning_rate: float
    precision: Literal["float32", "bfloat16"]
    seed: int
    layers: int | None = None
    rank: int | None = None
    folds: int = 1
    # The hash of the adapter whose weights the training starts from.
    start: str | None = None

    @property
    def weight_files(self) -> list[str]:
        """The files of one of the paper's models: one for each member of the ensemble."""
        return [f"model_{fold}.safetensors" for fold in range(self.folds)]


class Alone(BaseModel, frozen=True):
    """Turns one statement's score into the log-odds that it is against common sense."""

    slope: float
    intercept: float


class Card(BaseModel, frozen=True):
    """The training's plan, the figures on dev, and the calibration that was fitted there.

    `scale` multiplies every raw score. In B, `none_score` is the scaled score of the answer "none of these".
    """

    plan: Plan
    dev_rows: int
    dev: list[MetricRow]
    alone: Alone | None = None
    scale: float = Field(default=1.0, gt=0, allow_inf_nan=False)
    none_score: float | None = None

    def metric(self, name: str) -> MetricRow | None:
        return next((row for row in self.dev if row.metric == name), None)


def read_card(folder: Path) -> Card:
    return read_json(folder / CARD_FILE, Card)


def training_text(problem: ProblemRow) -> str:
    """The text that `trained-on.hashes` records for a problem. The order of its statements does not change it."""
    return " ".join(sorted(map(str.lower, problem.statements)))


def has_model(subtask: Subtask, setting: str) -> bool:
    """False if the setting asks for a packaged model and there is none."""
    return setting != PACKAGED or (PACKAGED_MODELS / subtask).exists()


def model_folder(subtask: Subtask, setting: str) -> Path:
    return PACKAGED_MODELS / subtask if setting == PACKAGED else Path(setting).expanduser()


def find_model(subtask: Subtask, setting: str) -> dict[str, ModelRef]:
    """Resolve a setting. "model" is the trained folder, and "base" the pretrained model under it, if it has one."""
    key, folder = f"models.{subtask.lower()}", model_folder(subtask, setting)
    if not (folder / CARD_FILE).is_file():
        lack = f"no model is packaged for subtask {subtask}" if setting == PACKAGED else f"{folder} has no {CARD_FILE}"
        raise InputError(
            f"{key}: {lack}; train one with `winohunt comve train subtask{subtask}_data_all.csv --answers FILE "
            f"--dev FILE --dev-answers FILE --out FOLDER`, then add --set {key}=FOLDER"
        )
    plan = read_card(folder).plan
    if plan.subtask != subtask:
        raise InputError(f"{key}: {folder} was trained for subtask {plan.subtask}; give a model for {subtask}")
    models = {"model": resolve_folder(folder, CARD_FILE)}
    if plan.architecture != "seq2seq":
        models["base"] = resolve_model(plan.base)
        if models["base"].revision != plan.base_revision:
            raise InputError(f"{key}: {plan.base} has changed since {folder} was trained on it; train again")
    return models
