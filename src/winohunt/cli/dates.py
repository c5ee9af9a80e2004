"""Dates on the command line. They are UTC unless they say otherwise."""

from datetime import UTC, date, datetime

from winohunt.errors import InputError


def read_moment(text: str, option: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text.strip())
        if moment.year >= 1000:  # a file's name has four digits for the year
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        pass
    raise InputError(f"{option} {text}: this is no date; write it as 2024-03-31 or 2024-03-31T18:00")


def read_day(text: str, option: str) -> date:
    return read_moment(text, option).date()
