"""Every page of a campaign."""

from api.http.dependencies import Route
from api.web.pages import dice, firefight, honours, log, missions, roster, settings, table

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
