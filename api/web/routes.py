"""Every page of a campaign."""

from api.calls import Route
from api.web import dice, firefight, honours, log, missions, roster, settings, table

PAGE_ROUTES: tuple[Route, ...] = (
    *table.PAGES,
    *missions.PAGES,
    *firefight.PAGES,
    *roster.PAGES,
    *settings.PAGES,
    *log.PAGES,
    *honours.PAGES,
    *dice.PAGES,
)
