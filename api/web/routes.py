"""Every page of a campaign."""

from api.calls import Route
from api.web import roster, settings

PAGE_ROUTES: tuple[Route, ...] = (
    *roster.PAGES,
    *settings.PAGES,
)
