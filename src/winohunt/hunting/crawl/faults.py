"""The reasons why a request can give no content."""


class Refused(Exception):
    """A lasting failure, which is stored: the address is forbidden, gone, private, too large or not a page."""


class Unavailable(Exception):
    """A failure that may pass. It is never stored, so the next run sends the request again."""

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.status = status


class BudgetSpent(Unavailable):
    """The run has sent the `hunt.budget` requests that it may."""
