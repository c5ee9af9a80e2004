"""Tunes all of a sequence-to-sequence model on every reference reason."""

from collections.abc import Sequence
from pathlib import Path

import torch
from transformers import AutoModelForSeq2SeqLM

from winohunt.comve.models.encoding import encode
from winohunt.comve.models.writer import encode_questions
from winohunt.comve.reading import Example
from winohunt.errors import InputError
from winohunt.models.hub import ModelRef, model_config
from winohunt.models.loading import load, model_inputs, padded
from winohunt.models.lora import length_batches, optimise
from winohunt.models.recipe import Recipe

_IGNORED = -100


def train_writer(examples: Sequence[Example], base: ModelRef, recipe: Recipe, folder: Path, job: str) -> None:
    if not any(name.endswith("ForConditionalGeneration") for name in model_config(base).architectures):
        raise InputError(f"--base {base.location} writes no text from text; use one such as google/flan-t5-small")
    tokenizer, network = load(base, AutoModelForSeq2SeqLM)
    network.requires_grad_(True)
    questions = encode_questions(tokenizer, network, [each.problem for each in examples for _ in each.references])
    reasons = encode(tokenizer, network, [reason for each in examples for reason in each.references])

    def loss_of(batch: Sequence[int], _: float) -> torch.Tensor:
        inputs = model_inputs([questions[place].ids for place in batch], tokenizer)
        return network(**inputs, labels=padded([reasons[place].ids for place in batch], _IGNORED), use_cache=False).loss

    # The decoder and its vocabulary cost the most, so the reasons' lengths come first.
    lengths = [1000 * len(reason.ids) + len(question.ids) for question, reason in zip(questions, reasons, strict=True)]
    batches = length_batches([[place] for place in range(len(reasons))], lengths, recipe)
    optimise(network, batches, loss_of, recipe, folder, job, checkpoint_steps=100)
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
