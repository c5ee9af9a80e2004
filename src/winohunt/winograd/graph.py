"""The Winograd task: its stages, in order, and its checks."""

from winohunt.pipeline.graph import Graph
from winohunt.winograd.checks import CHECKS
from winohunt.winograd.set_up import set_up
from winohunt.winograd.settings import Settings
from winohunt.winograd.stages.alignments import Alignments
from winohunt.winograd.stages.beliefs import Beliefs
from winohunt.winograd.stages.knowledge import Knowledge
from winohunt.winograd.stages.lm_scores import LmScores
from winohunt.winograd.stages.predictions import Predictions
from winohunt.winograd.stages.problems import Problems
from winohunt.winograd.stages.queries import Queries
from winohunt.winograd.stages.roles import Roles
from winohunt.winograd.stages.screened import Screened
from winohunt.winograd.stages.snippets import Snippets

GRAPH = Graph(
    task="winograd",
    settings=Settings,
    stages=(Problems, Queries, Snippets, Screened, Knowledge, Roles, Alignments, LmScores, Beliefs, Predictions),
    checks=CHECKS,
    set_up=set_up,
)
