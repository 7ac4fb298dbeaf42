"""The pages of a campaign, a folder for each subject. The templates have the same folders."""

from api.web.pages.combat import engagement
from api.web.pages.desk import drafts
from api.web.pages.dice import fairness, odds, pad
from api.web.pages.erasures import previews
from api.web.pages.honours import awards
from api.web.pages.log import search
from api.web.pages.missions import mission, past
from api.web.pages.roster import sheets
from api.web.pages.rulebook import rulebook
from api.web.pages.rulings import entry
from api.web.pages.secrets import screen
from api.web.pages.settings import campaign, sequel
from api.web.pages.story import book, diary
from api.web.pages.table import board, since, table

ROUTERS = [
    table.router,
    board.router,
    since.router,
    mission.router,
    engagement.router,
    odds.router,
    pad.router,
    sheets.router,
    search.router,
    entry.router,
    previews.router,
    awards.router,
    fairness.router,
    diary.router,
    book.router,
    screen.router,
    campaign.router,
    sequel.router,
    drafts.router,
    past.router,
    rulebook.router,
]
