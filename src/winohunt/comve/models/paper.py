"""Ou and Li's model for A, which reads both statements at once, and their four baselines."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import nn
from transformers import AutoModel

from winohunt.comve.models.card import Architecture
from winohunt.comve.models.encoding import Encoded, encode, infer
from winohunt.comve.tables import ProblemRow, ScoreRow, score_rows
from winohunt.errors import InputError
from winohunt.models.hardware import Precision
from winohunt.models.hub import ModelRef
from winohunt.models.loading import device, load, model_inputs, padded
from winohunt.models.products import speed_up_blocks

HIDDEN_UNITS = 512
DROPOUT = 0.35
_RECURRENT = {"bigru": nn.GRU, "bilstm": nn.LSTM}


class PairNetwork(nn.Module):
    """`[CLS] statement [SEP] statement [SEP]` gives the log-odds that the second is against common sense."""

    def __init__(self, base: ModelRef, architecture: Architecture) -> None:
        super().__init__()
        self._tokenizer, self.bert = load(base, AutoModel)
        if self.bert.config.model_type != "bert":
            raise InputError(f"{architecture} cannot build on a '{self.bert.config.model_type}' model; use a BERT")
        width, parts = self.bert.config.hidden_size, architecture.split("-")
        self._is_contextual = "bert" in parts
        self.bert.requires_grad_(self._is_contextual)
        if not self._is_contextual:
            self.bert.encoder = nn.Identity()  # only its word embeddings are read, or stored
        self.recurrent = None
        if kind := _RECURRENT.get(parts[-1]):
            self.bert.pooler = None  # type: ignore[assignment]
            self.recurrent, width = kind(width, HIDDEN_UNITS, batch_first=True, bidirectional=True), 2 * HIDDEN_UNITS
        self.norm = nn.BatchNorm1d(width)
        self.output = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(width, 1))
        self.to(device())

    def encode(self, problems: Sequence[ProblemRow]) -> list[Encoded]:
        if any(len(problem.candidates) != 2 for problem in problems):
            raise InputError("the paper's models compare two statements; give two, or use the default model")
        return encode(self._tokenizer, self.bert, [(each.candidates[0], each.candidates[1]) for each in problems])

    def forward(self, batch: Sequence[Encoded]) -> torch.Tensor:
        self.norm.train(self.training and len(batch) > 1)  # one row has no statistics of its own
        return self.output(self.norm(self._features(batch))).squeeze(-1)

    def _features(self, batch: Sequence[Encoded]) -> torch.Tensor:
        inputs = model_inputs([each.ids for each in batch], self._tokenizer)
        if self._is_contextual:
            output = self.bert(**inputs, token_type_ids=padded([each.segments for each in batch]))
            states = output.last_hidden_state
        else:
            states = self.bert.get_input_embeddings()(inputs["input_ids"])
        if self.recurrent is None:
            return output.pooler_output
        lengths = torch.tensor([len(each.ids) for each in batch])
        _, last = self.recurrent(nn.utils.rnn.pack_padded_sequence(states, lengths, True, enforce_sorted=False))
        return torch.cat(tuple(last[0] if isinstance(self.recurrent, nn.LSTM) else last), -1)


class PairClassifier:
    """With several files of weights it is the k-fold ensemble, which averages its members' probabilities."""

    def __init__(self, files: Sequence[Path], base: ModelRef, architecture: Architecture, precision: Precision) -> None:
        self._members = [PairNetwork(base, architecture).eval() for _ in files]
        for member, file in zip(self._members, files, strict=True):
            member.load_state_dict(load_file(file))
            speed_up_blocks(member.bert, precision)

    def answer(self, problems: Sequence[ProblemRow]) -> list[ScoreRow]:
        encoded = self._members[0].encode(problems)
        logits = torch.stack([infer("Scoring", encoded, member) for member in self._members]).cpu().double()
        odds = nn.functional.logsigmoid(logits).logsumexp(0) - nn.functional.logsigmoid(-logits).logsumexp(0)
        return [
            row
            for problem, each, second in zip(problems, encoded, odds.tolist(), strict=True)
            for row in score_rows(problem, [-second / 2, second / 2], each.is_truncated)
        ]
