"""A small world in which food is eaten and tools are not, and tiny random models that can learn it in seconds."""

import csv
import random
from itertools import product

import pytest
import torch
from transformers import (
    BertConfig,
    BertModel,
    BertTokenizer,
    DebertaV2Config,
    DebertaV2ForSequenceClassification,
    T5Config,
    T5ForConditionalGeneration,
)

from winohunt.comve.reading import read_examples
from winohunt.comve.training.folder import train_model
from winohunt.comve.training.plans import Options, find_start, make_plan, training_rows

EATERS = ["ann", "bob", "the cat", "my old dog"]
FOODS = ["bread", "rice", "soup", "cheese"]
TOOLS = ["nails", "hammers", "ropes", "ladders"]
OTHER_WORDS = ["eats", "are", "not", "food", "heavy", "cheap", ".", "does", "eat"]
HEADINGS = {
    "A": ["id", "sent0", "sent1"],
    "B": ["id", "FalseSent", "OptionA", "OptionB", "OptionC"],
    "C": ["id", "FalseSent"],
}


def write_csv(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


class World:
    def __init__(self, folder):
        self.folder, self._trained = folder, {}
        chance = random.Random(0)
        cases = chance.sample(list(product(EATERS, FOODS, TOOLS)), 64)
        for subtask in "ABC":
            for split, own in (("train", cases[:52]), ("dev", cases[52:])):
                rows = [(f"q{key}", *self._row(subtask, *case, chance)) for key, case in enumerate(own)]
                data, answers = self.files(subtask, split)
                write_csv(data, [HEADINGS[subtask], *([key, *cells] for key, cells, _ in rows)])
                write_csv(answers, [[key, *answer] for key, _, answer in reversed(rows)])
        words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *" ".join(EATERS + FOODS + TOOLS + OTHER_WORDS).split()]
        tokenizer = BertTokenizer(vocab={word: place for place, word in enumerate(words)}, model_max_length=32)
        torch.manual_seed(0)
        bert = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
        t5 = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2, "decoder_start_token_id": 0}
        nli = DebertaV2Config(
            vocab_size=len(words),
            initializer_range=0.2,
            pooler_hidden_size=32,
            relative_attention=True,
            share_att_key=True,
            position_buckets=16,
            pos_att_type=["c2p", "p2c"],
            id2label=dict(enumerate(["contradiction", "entailment", "neutral"])),
            **bert,
        )
        for name, network in (
            ("bert", BertModel(BertConfig(vocab_size=len(words), initializer_range=0.2, **bert))),
            ("t5", T5ForConditionalGeneration(T5Config(vocab_size=len(words), eos_token_id=3, **t5))),
            ("nli", DebertaV2ForSequenceClassification(nli)),
        ):
            network.save_pretrained(folder / name)
            tokenizer.save_pretrained(folder / name)

    @staticmethod
    def _row(subtask, eater, food, tool, chance):
        silly, reason = f"{eater} eats {tool}.", f"{tool} are not food."
        if subtask == "A":
            statements = chance.sample([silly, f"{eater} eats {food}."], 2)
            return statements, [statements.index(silly)]
        if subtask == "B":
            reasons = chance.sample([reason, f"{tool} are heavy.", f"{food} are cheap food."], 3)
            return [silly, *reasons], ["ABC"[reasons.index(reason)]]
        return [f"{eater} eats {food} {tool}."], [reason.replace(".", " ."), reason, ""]

    def files(self, subtask, split="dev"):
        return self.folder / f"{subtask}-{split}.csv", self.folder / f"{subtask}-{split}-answers.csv"

    def train(self, subtask, folder, limit=None, start=None, **changes):
        base = "t5" if subtask == "C" else "nli" if changes.get("architecture") == "entail" else "bert"
        options = Options(**{"base": str(self.folder / base), "learning_rate": 0.01, "batch_size": 8} | changes)
        given = (read_examples(*self.files(subtask, split)) for split in ("train", "dev"))
        start = start and find_start(subtask, str(start))
        rows, dev = training_rows(*given, limit, options.seed, start)
        return train_model(make_plan(rows, options, start), rows, dev, folder, start)

    def model(self, subtask, architecture=None):
        """The folder of a model that has learnt the world. By default it is `lora` in A and B."""
        folder = self.folder / f"{subtask}-{architecture}"
        if folder not in self._trained:
            epochs = 12 if architecture == "entail" else 6
            self._trained[folder] = self.train(subtask, folder, epochs=epochs, architecture=architecture)
        return folder

    def setting(self, subtask, architecture=None):
        subtask = "A" if subtask == "S" else subtask
        return f"models.{subtask.lower()}={self.model(subtask, architecture)}"


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("comve"))
