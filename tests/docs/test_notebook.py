"""docs/notebook.ipynb, in a real kernel, with the small model. The kernel downloads the language data itself."""

import os

import nbformat
import pytest
from docs.generate import ROOT
from huggingface_hub.constants import HF_HOME
from nbclient import NotebookClient


@pytest.mark.services
def test_the_notebook_explains_its_answers_from_the_documents(tmp_path):
    notebook = nbformat.read(ROOT / "docs" / "notebook.ipynb", as_version=4)
    (first,) = (cell for cell in notebook.cells if 'EXPERIMENT = "default"' in cell.source)
    first.source = first.source.replace('"default"', '"fast"')
    folders = {"XDG_CACHE_HOME": tmp_path / "cache", "IPYTHONDIR": tmp_path / "ipython", "TMPDIR": tmp_path}
    environment = os.environ | {"HF_HOME": HF_HOME} | {name: str(folder) for name, folder in folders.items()}

    NotebookClient(notebook, timeout=900).execute(cwd=str(tmp_path), env=environment)

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    _, answers, evidence, explained = (each.data["text/html"] for each in outputs if "execution_count" in each)
    assert "Scoring" in "".join(each.get("text", "") for each in outputs)
    assert "nli-deberta-v3-xsmall" in answers
    assert "Lindqvist is a baker." in evidence and "village.txt:1" in evidence
    assert "<strong>Lindqvist (" in explained and "<q>Lindqvist is a baker.</q>" in explained
    assert any((tmp_path / "cache").glob("winohunt/language/spacy-model-*/config.cfg"))
