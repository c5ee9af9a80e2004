from winohunt.comve.settings import Settings
from winohunt.comve.tables import LABELS, PROBLEMS
from winohunt.pipeline.graph import SnapshotStage


class Problems(SnapshotStage[Settings]):
    """Reads the collection's snapshot. Labels and reference reasons go to a table of their own."""

    writes = (PROBLEMS, LABELS)
