"""The odds that a form shows before it rolls. odds.js asks again as the form is filled in."""

from typing import Any, NamedTuple

from api.web.page import PageContext
from api.web.wording import PageWording
from domain.base.refusals import Conflict, Invalid
from projections.odds import Prospect, odds


class Outlook(NamedTuple):
    asked: dict[str, Any]
    prospect: Prospect | None
    refusal: str | None = None  # Why there are no odds to give.


def outlook(p: PageContext, **asked: Any) -> Outlook:
    try:
        return Outlook(asked, odds(p.r, p.translator, **asked))
    except (Conflict, Invalid) as refusal:
        return Outlook(asked, None, PageWording(p.translator, p.r)(refusal))
