"""Every page of a campaign."""

from api.calls import Route

PAGE_ROUTES: tuple[Route, ...] = ()
