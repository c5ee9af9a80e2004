import threading
from dataclasses import replace

import pytest

from winohunt.errors import WinohuntError
from winohunt.lake.store import Lake
from winohunt.models.hub import ModelRef
from winohunt.pipeline import prefetching
from winohunt.pipeline.graph import Setup
from winohunt.winograd.settings import Settings
from winohunt.winograd.task import TASK

SETUP = Setup(Settings(), {"lm": ModelRef("scorer", "1"), "nli": ModelRef("judge", "1")})


@pytest.fixture
def prefetch(monkeypatch, tmp_path):
    """Runs `prefetch` with three jobs that can finish only if they run at the same time."""

    def run(stages, cached=(), failing=None):
        done, barrier = set(), threading.Barrier(3, timeout=30)

        def job(name):
            barrier.wait()
            if name == failing:
                raise WinohuntError(name)
            done.add(name)

        monkeypatch.setattr(prefetching, "is_fetched", lambda model: model.location in cached)
        monkeypatch.setattr(prefetching, "fetch_model", lambda model: job(model.location))
        task = replace(TASK, fetch_resources=lambda *_: job("resources"))
        prefetching.prefetch(task, SETUP, Lake(tmp_path), lambda: stages, lambda: job("database"))
        return done

    return run


def test_a_model_downloads_beside_the_other_work_and_only_for_a_stage_with_work_to_do(prefetch):
    assert prefetch(["lm_scores"]) == {"scorer", "resources", "database"}
    assert prefetch(["lm_scores"], cached={"scorer"}) == prefetch([]) == set()


def test_a_failure_on_another_thread_is_raised(prefetch):
    with pytest.raises(WinohuntError, match="resources"):
        prefetch(["lm_scores"], failing="resources")
