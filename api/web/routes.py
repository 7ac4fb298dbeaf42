"""Every page of a campaign."""

from api.calls import Route
from api.web import firefight, missions, roster, settings, table

PAGE_ROUTES: tuple[Route, ...] = (
    *table.PAGES,
    *missions.PAGES,
    *firefight.PAGES,
    *roster.PAGES,
    *settings.PAGES,
)
