import pytest
import torch
from tests.pipeline import support

from winohunt.errors import InputError
from winohunt.models.devices import device

desk = support.desk
choose = device.__wrapped__
CUDA_13 = ["sm_75", "sm_80", "sm_86", "sm_90", "sm_100", "sm_120", "compute_120"]


@pytest.fixture
def card(monkeypatch):
    def plug_in(capability, builds=CUDA_13):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: capability is not None)
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: capability)
        monkeypatch.setattr(torch.cuda, "get_device_name", lambda: "Test Card")
        monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: builds)

    monkeypatch.delenv("WINOHUNT_DEVICE", raising=False)
    return plug_in


@pytest.mark.parametrize(
    ("capability", "builds", "expected", "notices"),
    [
        (None, [], "cpu", 0),
        ((6, 1), CUDA_13, "cpu", 1),
        ((7, 0), CUDA_13, "cpu", 1),
        ((7, 5), CUDA_13, "cuda", 0),
        ((8, 9), CUDA_13, "cuda", 0),
        ((13, 0), CUDA_13, "cuda", 0),
        ((6, 1), ["sm_50", "sm_60", "sm_90a"], "cuda", 0),
        ((12, 0), ["sm_50", "sm_60", "sm_90a"], "cpu", 1),
        ((9, 4), ["gfx90a", "gfx942"], "cuda", 0),
    ],
)
def test_auto_uses_a_card_only_if_this_torch_runs_on_it(card, capsys, capability, builds, expected, notices):
    card(capability, builds)
    assert choose().type == expected
    assert ["Using the CPU" in line for line in capsys.readouterr().err.splitlines()] == [True] * notices


def test_a_named_device_is_used_or_refused_and_the_variable_overrides_the_file(card, desk, monkeypatch):
    card((8, 0))
    desk.write("winohunt.toml", 'device = "cpu"')
    assert choose().type == "cpu"
    monkeypatch.setenv("WINOHUNT_DEVICE", "cuda")
    assert choose().type == "cuda"
    card((6, 1))
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    for name, cause in {"cuda": "cannot run on the Test Card", "mps": "no Apple GPU", "gpu": "unknown device"}.items():
        monkeypatch.setenv("WINOHUNT_DEVICE", name)
        with pytest.raises(InputError, match=cause):
            choose()


def test_the_device_changes_no_key_and_no_version(desk):
    first = desk.run(2).json
    desk.write("winohunt.toml", 'device = "cuda"')
    second = desk.run(2).json
    assert second["version"] == first["version"]
    assert not any(stage["computed"] for stage in second["stages"].values())
