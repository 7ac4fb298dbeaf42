"""The roll of honour, and the evidence for each award."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from fastapi.responses import HTMLResponse

from api.http.addresses import EntryNumber
from api.http.dependencies import Viewer
from api.web.page import AtMoment, PageContext, page_router
from api.web.ribbons import ribbon
from domain.model.state import Character
from projections import awards, log
from projections.base.reading import Reading

_AWARDS_A_FETCH = 500

router = page_router()


class Honoured(NamedTuple):
    hero: Character
    medals: Counter[str]  # In order of precedence. Each repeat is a bar.
    awards: list[awards.Award]


@router.get("/honours")
def honours(caller: Viewer, query: AtMoment) -> HTMLResponse:
    p = PageContext(caller, query)
    army, heroes = p.state.army, p.state.characters
    standing: dict[str, list[awards.Award]] = {}
    struck = []
    for each in _all_awards(p.r):
        if each["status"] == "struck":
            struck.append(log.entry(p.r, each["entry"], p.translator))
        else:
            standing.setdefault(each["character"], []).append(each)

    def distinction(honoured: Honoured) -> list[int]:
        return [*map(army.precedence, honoured.medals.elements()), len(army.medals) + 1]

    roll = (
        Honoured(heroes[id], Counter(sorted(heroes[id].medals, key=army.precedence)), held)
        for id, held in standing.items()
    )
    return p.render(
        "honours.html",
        roll=sorted(roll, key=distinction),
        fallen=[hero for hero in heroes.values() if hero.fate == "dead"],
        struck={entry["number"]: entry for entry in struck}.values(),
        ribbon=ribbon,
    )


@router.get("/awards/{n}")
def award(caller: Viewer, n: EntryNumber, query: AtMoment) -> HTMLResponse:
    p = PageContext(caller, query)
    return p.render(
        "award.html",
        award=awards.award(p.r, n, p.translator),
        e=log.entry(p.r, n, p.translator),
        ribbon=ribbon,
    )


def _all_awards(r: Reading) -> Iterator[awards.Award]:
    found = awards.awards(r, _AWARDS_A_FETCH, None)
    yield from found["items"]
    while found["next"]:
        found = awards.awards(r, _AWARDS_A_FETCH, found["next"])
        yield from found["items"]
