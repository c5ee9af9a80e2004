import pytest
from docs.generate import ROOT, generated

from winohunt.pipeline.settings import setting_fields
from winohunt.pipeline.task import all_tasks


def test_the_generated_files_are_current():
    stale = [path for path, content in generated().items() if (ROOT / path).read_text("utf-8") != content]
    assert not stale, "run `python docs/generate.py`"


@pytest.mark.parametrize("task", all_tasks(), ids=lambda task: task.name)
def test_every_setting_says_what_it_means(task):
    assert [key for key, field in setting_fields(task.settings) if not field.description] == []
