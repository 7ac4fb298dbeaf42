"""The day on which something was recorded, which depends on where its reader is."""

from contextlib import suppress
from datetime import date, datetime, tzinfo

from babel.dates import format_date


def date_of(time: str, zone: tzinfo) -> date:
    moment = datetime.fromisoformat(time)
    with suppress(OverflowError):  # A wrong clock may have stood at either end of the calendar.
        moment = moment.astimezone(zone)
    return moment.date()


def day_of(time: str, zone: tzinfo, language: str) -> str:
    return format_date(date_of(time, zone), "long", language)


def reported_day(played_on: str, language: str) -> str:
    """A day that someone has typed is the same one everywhere."""
    return format_date(date.fromisoformat(played_on), "long", language)
