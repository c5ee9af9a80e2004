"""The ComVE task: its stages, in order, and its checks."""

from winohunt.comve.answer_file import write_answer_file
from winohunt.comve.checks import CHECKS
from winohunt.comve.explain import explain
from winohunt.comve.metrics import HEADLINES
from winohunt.comve.reading import read_dataset
from winohunt.comve.set_up import fetch, set_up
from winohunt.comve.settings import Settings
from winohunt.comve.stages.neighbours import Neighbours
from winohunt.comve.stages.predictions import Predictions
from winohunt.comve.stages.problems import Problems
from winohunt.comve.stages.scores import Scores
from winohunt.pipeline.task import Task

TASK = Task(
    name="comve",
    title="ComVE",
    settings=Settings,
    stages=(Problems, Scores, Neighbours, Predictions),
    checks=CHECKS,
    read=read_dataset,
    explain=explain,
    headlines=HEADLINES,
    set_up=set_up,
    fetch=fetch,
    takes_answers=True,
    write_answer_file=write_answer_file,
)
