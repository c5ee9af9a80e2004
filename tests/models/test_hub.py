from types import SimpleNamespace

import pytest
from huggingface_hub.utils._xet_progress_reporting import XetDownloadProgressReporter

from winohunt.errors import InputError
from winohunt.models.hub import PINNED, ModelRef, _reporting, fetch_model, model_config, resolve_model


@pytest.fixture
def no_network(monkeypatch):
    monkeypatch.setattr("socket.socket.connect", lambda *_: pytest.fail("the network was asked"))


def test_packaged_names_are_pinned_without_the_network(no_network):
    for name, revision in PINNED.items():
        assert resolve_model(name) == resolve_model(name.partition("/")[2]) == ModelRef(name, revision)
    assert resolve_model(f"gpt2@{'a' * 40}").identity == f"openai-community/gpt2@{'a' * 40}"


def test_a_fetched_model_needs_no_network(request):
    folder = fetch_model(model := resolve_model("distilroberta-base"))
    request.getfixturevalue("no_network")
    assert fetch_model(model) == folder
    assert model_config(model).architectures == ["RobertaForMaskedLM"]


@pytest.mark.parametrize(
    ("names", "is_whole"),
    [
        ("model.safetensors tokenizer.json", True),
        ("model-00001-of-00002.safetensors model-00002-of-00002.safetensors vocab.txt", True),
        ("model-00001-of-00002.safetensors vocab.txt", False),
        ("model.safetensors", False),
        ("tokenizer.json", False),
    ],
)
def test_a_download_that_was_cut_short_is_taken_up_again(tmp_path, monkeypatch, names, is_whole):
    for name in ("config.json", *names.split()):
        (tmp_path / name).touch()
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: str(tmp_path / "config.json"))
    monkeypatch.setattr("huggingface_hub.HfApi", lambda: pytest.fail("the hub was asked"))
    if is_whole:
        assert fetch_model(resolve_model("gpt2")) == tmp_path
    else:
        with pytest.raises(pytest.fail.Exception, match="the hub was asked"):
            fetch_model(resolve_model("gpt2"))


def test_a_xet_download_is_counted_once():
    counts = []
    with XetDownloadProgressReporter(
        reconstruction_desc="model", total=100, log_level=0, tqdm_class=_reporting(counts.append, 100)
    ) as reporter:
        for done in (40, 100):
            amounts = {"total_bytes": 100, "total_bytes_completed": done, "total_transfer_bytes_completed": done - 10}
            rates = {"total_bytes_completion_rate": 1, "total_transfer_bytes_completion_rate": 1}
            reporter.update_progress(SimpleNamespace(**amounts, **rates))
    assert counts == [40, 60]


def test_a_folder_is_known_by_the_bytes_that_a_model_is_loaded_from(tmp_path):
    def identity(**files):
        for name, text in files.items():
            (tmp_path / name.replace("_", ".")).write_text(text)
        return resolve_model(str(tmp_path)).identity

    with pytest.raises(InputError, match=r"no config\.json there"):
        identity()
    with pytest.raises(InputError, match="no weights there"):
        identity(config_json="{}")
    first = identity(model_safetensors="1")
    assert identity(README_md="Notes") == first and str(tmp_path) not in first
    assert len({first, identity(model_safetensors="2"), identity(vocab_txt="a"), identity(config_json="{ }")}) == 4
