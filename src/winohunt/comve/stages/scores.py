from collections.abc import Sequence

from winohunt.comve.settings import Settings
from winohunt.comve.tables import PROBLEMS, REASONS, SCORES, ReasonRow, ScoreRow
from winohunt.pipeline.graph import Case, ProblemStage


class Scores(ProblemStage[Settings]):
    """Scores each candidate with the subtask's model. In subtask C, the model writes the reason."""

    name = "scores"
    reads = (PROBLEMS,)
    writes = (SCORES, REASONS)
    model_roles = ("model", "base")
    is_spread = True

    def key_settings(self) -> object:
        return self.settings.models.precision

    def compute(self, cases: Sequence[Case]) -> Sequence[ScoreRow | ReasonRow]:
        from winohunt.comve.models.loading import load_model

        models = self.models()
        model = load_model(models["model"], models.get("base"), self.settings.models.precision)
        return model.answer([case.one(PROBLEMS) for case in cases])
