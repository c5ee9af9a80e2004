import json
import warnings

import pytest
import torch
from tests.winograd.scoring.plain import TEXTS
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForMaskedLM, AutoTokenizer

from winohunt.models.hub import fetch_model, resolve_model

SIZES = {
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "max_position_embeddings": 64,
    # Weights of the usual size would make a model all but blind to its context.
    "initializer_range": 0.2,
    "pad_token_id": 1,
    "bos_token_id": 0,
    "eos_token_id": 2,
}


@pytest.fixture(scope="session")
def save_model(tmp_path_factory):
    """Saves a tiny model of a real architecture, with random weights, and gives its folder."""
    corpus = [text.replace("[", "").replace("]", "") for text, _ in TEXTS]
    tokenizers = {
        kind: AutoTokenizer.from_pretrained(fetch_model(resolve_model(name))).train_new_from_iterator(corpus, 340)
        for kind, name in {"causal": "gpt2", "masked": "distilroberta-base"}.items()
    }

    def save(kind, architecture, seed=0, change=lambda network: None, **settings):
        folder = tmp_path_factory.mktemp(architecture)
        config = AutoConfig.for_model(architecture, vocab_size=len(tokenizers[kind]) + 8, **SIZES | settings)
        torch.manual_seed(seed)
        with warnings.catch_warnings(action="ignore"), torch.no_grad():
            network = (AutoModelForCausalLM if kind == "causal" else AutoModelForMaskedLM).from_config(config)
            for name, weight in network.named_parameters():
                if name.endswith("bias"):
                    weight.normal_(std=0.2)
            change(network)
        network.save_pretrained(folder)
        tokenizers[kind].save_pretrained(folder)
        return folder

    return save


@pytest.fixture(scope="session")
def save_adapter(tmp_path_factory):
    def save(model_folder, seed=0, auto_class=AutoModelForMaskedLM):
        from peft import LoraConfig, get_peft_model

        torch.manual_seed(seed)
        folder, config = (
            tmp_path_factory.mktemp("adapter"),
            LoraConfig(target_modules=["value"], init_lora_weights=False),
        )
        get_peft_model(auto_class.from_pretrained(model_folder), config).save_pretrained(folder)
        return folder

    return save


@pytest.fixture(scope="session")
def tiny_masked(save_model):
    return save_model("masked", "roberta")


@pytest.fixture(scope="session")
def tiny_causal(save_model):
    return save_model("causal", "gpt2")


@pytest.fixture
def problems_file(tmp_path):
    path = tmp_path / "problems.jsonl"
    path.write_text("".join(json.dumps({"text": text, "candidates": names}) + "\n" for text, names in TEXTS))
    return path
