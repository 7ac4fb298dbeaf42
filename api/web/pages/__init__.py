"""The pages of a campaign, a module for each subject."""

from api.web.pages import (
    board,
    book,
    dice,
    entry,
    firefight,
    honours,
    log,
    missions,
    roster,
    secrets,
    settings,
    since,
    table,
)

ROUTERS = [
    each.router
    for each in (
        table,
        missions,
        firefight,
        roster,
        log,
        entry,
        honours,
        dice,
        book,
        secrets,
        settings,
        board,
        since,
    )
]
