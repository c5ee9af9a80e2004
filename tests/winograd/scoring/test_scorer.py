import csv
from dataclasses import replace

import numpy as np
import pytest
from tests.winograd.scoring.plain import PROBLEMS, plain_scores
from transformers import AutoModel, AutoModelForCausalLM, AutoModelForMaskedLM

from winohunt.errors import InputError
from winohunt.models.hub import resolve_folder, resolve_model
from winohunt.models.loading import load
from winohunt.winograd.problems.reading import make_problem, read_collection
from winohunt.winograd.scoring.methods import METHODS, method_for
from winohunt.winograd.scoring.scorer import load_scorers
from winohunt.winograd.scoring.token_scorer import PLAIN_DECODERS

HEADS = {"num_key_value_heads": 1, "head_dim": 16}
ARCHITECTURES = {
    "causal": {
        **{name: {} for name in sorted(PLAIN_DECODERS)},
        "gptj": {"rotary_dim": 8},
        "opt": {"ffn_dim": 48, "word_embed_proj_dim": 16, "init_std": 0.2},
        "qwen2": HEADS,
        "qwen3": HEADS,
        "bart": {"decoder_layers": 2, "decoder_attention_heads": 2, "decoder_ffn_dim": 48, "init_std": 0.2},
        "bloom": {},
        "gemma2": {**HEADS, "final_logit_softcapping": 2.0},
        "mamba": {},
        "mistral": {**HEADS, "sliding_window": 4},
        "qwen2_moe": {**HEADS, "num_experts": 4, "moe_intermediate_size": 8, "shared_expert_intermediate_size": 8},
    },
    "masked": {
        **{name: {} for name in ("albert", "bert", "distilbert", "electra", "mpnet", "roberta")},
        "deberta-v2": {"relative_attention": True, "pos_att_type": ["p2c", "c2p"]},
        "modernbert": {"local_attention": 8},
    },
}


def scorer(name, method, adapter=None, precision="float32"):
    adapter = adapter and resolve_folder(adapter, "adapter_config.json")
    return load_scorers((resolve_model(str(name)),), method, adapter, precision)[0]


def flat(scores):
    return [value for each in scores for value in each.values]


def plainly(name, method, problems, wrap=lambda network: network):
    auto_class = AutoModelForCausalLM if METHODS[method].kind == "causal" else AutoModelForMaskedLM
    tokenizer, network = load(resolve_model(str(name)), auto_class)
    network = wrap(network)
    return [value for problem in problems for value in plain_scores(tokenizer, network, method, problem)]


@pytest.fixture(scope="module")
def gpt2():
    return scorer("gpt2", "partial")


@pytest.fixture(scope="module")
def winogrande_dev(shared_data):
    """The rows, and the scores that lm-evaluation-harness gives them with GPT-2."""
    with (shared_data / "reference" / "lm_eval_gpt2_winogrande_dev.csv").open() as file:
        reference = np.array([scores for _, *scores in list(csv.reader(file))[1:]], float)
    return read_collection(shared_data / "winogrande" / "dev.jsonl").rows, reference


@pytest.mark.parametrize(
    ("name", "method", "problems"),
    [
        ("gpt2", "partial", PROBLEMS),
        ("gpt2", "full", PROBLEMS[:3]),
        ("distilroberta-base", "masked", PROBLEMS),
        ("distilroberta-base", "pll", PROBLEMS[:1]),
        ("bert-base-uncased", "masked", PROBLEMS[2:]),
    ],
)
def test_pretrained_models_give_the_scores_of_the_definition(name, method, problems):
    # It is the plain side that rounds this much, since GPT-2's logits are far from 0.
    assert flat(scorer(name, method).score(problems, 1024)) == pytest.approx(plainly(name, method, problems), abs=5e-4)


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind, own in ARCHITECTURES.items() for name in own])
def test_every_architecture_gives_the_scores_of_the_definition(save_model, kind, name):
    folder = save_model(kind, name, **ARCHITECTURES[kind][name])
    for method, problems in {"partial": PROBLEMS, "full": PROBLEMS, "masked": PROBLEMS, "pll": PROBLEMS[3:4]}.items():
        if METHODS[method].kind == kind:
            assert method_for(resolve_model(str(folder)), method) == method
            expected = plainly(folder, method, problems)
            assert flat(scorer(folder, method).score(problems, 1024)) == pytest.approx(expected, abs=1e-4)
            for precision, tolerance in {"bfloat16": 0.02, "int8": 0.05}.items():
                rounded = flat(scorer(folder, method, precision=precision).score(problems, 1024))
                assert rounded == pytest.approx(expected, rel=tolerance)


def test_gpt2_gives_the_scores_of_lm_evaluation_harness(gpt2, winogrande_dev):
    rows, reference = (each[::20] for each in winogrande_dev)
    assert flat(gpt2.score([row.problem for row in rows], 1024)) == pytest.approx(reference.ravel(), abs=1e-3)


@pytest.mark.services  # it needs no server, but takes a minute or two
def test_gpt2_gives_every_score_of_lm_evaluation_harness_on_winogrande_dev(gpt2, winogrande_dev):
    rows, reference = winogrande_dev
    scores = np.array([each.values for each in gpt2.score([row.problem for row in rows], 1024)])
    np.testing.assert_allclose(scores, reference, rtol=0, atol=1e-3)
    assert (scores.argmax(1) == [row.label for row in rows]).sum() == 654


@pytest.mark.parametrize("name", ["gpt2", "distilroberta-base"])
def test_batch_size_row_order_and_candidate_order_change_no_score(gpt2, shared_data, name):
    own = gpt2 if name == "gpt2" else scorer(name, "masked")
    problems = [row.problem for row in read_collection(shared_data / "winogrande" / "train_s.jsonl").rows[:10]]
    together = flat(own.score(problems, 4096))
    assert flat(own.score(problems, 1)) == pytest.approx(together, abs=1e-4)
    mirrored = [replace(problem, candidates=problem.candidates[::-1]) for problem in reversed(problems)]
    assert flat(own.score(mirrored, 100))[::-1] == pytest.approx(together, abs=1e-4)


def test_a_merged_adapter_gives_the_scores_of_peft(tiny_masked, save_adapter):
    from peft import PeftModel

    adapter = save_adapter(tiny_masked)
    expected = plainly(tiny_masked, "masked", PROBLEMS, lambda network: PeftModel.from_pretrained(network, adapter))
    assert flat(scorer(tiny_masked, "masked", adapter).score(PROBLEMS, 1024)) == pytest.approx(expected, abs=1e-4)
    assert plainly(tiny_masked, "masked", PROBLEMS) != pytest.approx(expected, abs=1e-2)


def test_an_adapter_that_would_do_nothing_or_has_other_shapes_is_refused(tiny_masked, save_model, save_adapter):
    wider = save_model("masked", "roberta", hidden_size=48)
    for adapter in (save_adapter(tiny_masked, auto_class=AutoModel), save_adapter(wider)):
        with pytest.raises(InputError, match="cannot be merged into this model"):
            scorer(tiny_masked, "masked", adapter)


@pytest.mark.parametrize("method", [name for name in METHODS if name != "entail"])  # test_entail.py has that one
def test_a_text_past_the_window_is_cut_around_the_pronoun_and_flagged(request, method):
    own, filler = scorer(request.getfixturevalue(f"tiny_{METHODS[method].kind}"), method), "The jug hit the tile. " * 20

    def long(far="", near="broke"):
        return make_problem(f"{far}{filler}Ann fed [it] and {near}. {filler}{far}", ["the jug", "the old cellar door"])

    short, *cut = own.score([PROBLEMS[0], long(), long(far="Ann waved. "), long(near="waved")], 1024)
    assert not short.is_truncated and all(each.is_truncated for each in cut)
    assert cut[1].values == pytest.approx(cut[0].values, abs=1e-4)
    assert np.abs(np.subtract(cut[2].values, cut[0].values)).min() > 1e-3


def test_progress_adds_up_to_the_problems(tiny_masked):
    own, steps = scorer(tiny_masked, "pll"), []
    own.score(PROBLEMS, 100, steps.append)
    assert sum(steps) == len(PROBLEMS) and len(steps) > 1
    assert own.score([], 100) == []
