"""The ComVE task: its stages, in order, and its checks."""

from winohunt.comve.checks import CHECKS
from winohunt.comve.set_up import set_up
from winohunt.comve.settings import Settings
from winohunt.comve.stages.neighbours import Neighbours
from winohunt.comve.stages.predictions import Predictions
from winohunt.comve.stages.problems import Problems
from winohunt.comve.stages.scores import Scores
from winohunt.pipeline.graph import Graph

GRAPH = Graph(
    task="comve", settings=Settings, stages=(Problems, Scores, Neighbours, Predictions), checks=CHECKS, set_up=set_up
)
