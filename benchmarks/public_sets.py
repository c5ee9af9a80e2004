"""Where the public data is, and a kept lake in which the accuracy benchmarks share their work."""

import argparse
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from winohunt.lake.store import Lake
from winohunt.pipeline.settings import load_experiment
from winohunt.winograd.settings import Settings
from winohunt.winograd.task import TASK
from winohunt.winograd.training.split import Split, read_split

ROOT = Path(__file__).resolve().parents[1]
EVALUATION = {
    "WSC285": "wsc/WSCollection-2019-285.xml",
    "PDP60": "pdp60/PDPChallenge2016.xml",
    "DPR test": "dpr/test.c.txt",
    "WinoGrande dev": "winogrande/dev.jsonl",
}
TRAINING = (*(f"winogrande/train_{name}.jsonl" for name in ("s", "l", "debiased")), "dpr/train.c.txt")
WITH_CORPORA = 'hunt.sources=["embedded", "corpus:shared"]'
BERT = "lm.model=google-bert/bert-base-uncased"


class PublicSets:
    def __init__(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data", help="the public data")
        parser.add_argument("--lake", type=Path, default=ROOT / "build" / "lake", help="kept, so a repeat is quick")
        self.options = parser.parse_args()
        self.data, self.lake = self.options.data, Lake(self.options.lake)
        if not self.lake.files("corpora"):
            corpora = sorted((self.data / "corpora").glob("*.txt"))
            command = ["corpus", "add", *corpora, "--name", "shared", "--lake", self.options.lake]
            subprocess.run([sys.executable, "-m", "winohunt", *command], check=True, stdout=sys.stderr)

    def split(self) -> Split:
        return read_split(*([str(self.data / name) for name in names] for names in (TRAINING, EVALUATION.values())))


def settings(*overrides: str, experiment: str = "default") -> Settings:
    return load_experiment(TASK, experiment, overrides).settings


def print_table(titles: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for cells in (titles, ["---"] * len(titles), *rows):
        print(f"| {' | '.join(map(str, cells))} |")
    print(flush=True)
