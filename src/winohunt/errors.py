"""The failures that a user is told about in words, not with a traceback."""


class WinohuntError(Exception):
    """A failure whose message names the cause. The command line exits with 1."""


class InputError(WinohuntError, ValueError):
    """Bad input: the message names the file, the place and the remedy. The command line exits with 2."""


class StageError(WinohuntError):
    """A stage or a check failed, so nothing was published."""

    def __init__(self, stage: str, cause: str) -> None:
        super().__init__(stage, cause)
        self.stage = stage
        self.cause = cause

    def __str__(self) -> str:
        return f"stage '{self.stage}' failed: {self.cause}"
