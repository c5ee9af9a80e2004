"""Why an address gave nothing."""


class Refused(Exception):
    """It will give nothing next time either: forbidden, gone, private, too large or no page."""


class Unavailable(Exception):
    """It may work later, so this is never kept, and the next run asks again."""


class BudgetSpent(Unavailable):
    """The run may send no more requests."""
