"""The roll of honour, and the evidence for each award."""

from fastapi.responses import HTMLResponse

from api.http.addresses import EntryNumber
from api.http.dependencies import Viewer
from api.web.page import AtMoment, PageContext, page_router
from api.web.ribbons import ribbon
from projections import awards, log, occasions
from projections.fates import fatal_hit, fate_entry
from projections.story.chapters import Outline

router = page_router()


@router.get("/honours")
def honours(caller: Viewer, query: AtMoment) -> HTMLResponse:
    p = PageContext(caller, query)
    roll, struck = awards.roll_of_honour(p.r)
    party = p.state.party.values()
    return p.render(
        "honours.html",
        roll=roll,
        fallen=[(hero, _cause(p, hero.id)) for hero in party if hero.fate == "dead"],
        absent=[hero for hero in party if hero.absent],
        struck=log.numbered(p.r, struck, p.translator),
        ribbon=ribbon,
    )


def _cause(p: PageContext, id: str) -> str | None:
    """Of a death in a fight."""
    death, say = fate_entry(p.r, id), p.translator.say
    if not (death and (hit := fatal_hit(p.r, id, death))):
        return None
    cause = say("killed by {killer} ({weapon})", **hit.gaps(p.r, p.translator))
    fight = occasions.standing(p.r).get(Outline(p.r).home(hit.entry))
    return say("{what}, in “{title}”", what=cause, title=fight.title) if fight else cause


@router.get("/awards/{n}")
def award(caller: Viewer, n: EntryNumber, query: AtMoment) -> HTMLResponse:
    p = PageContext(caller, query)
    return p.render(
        "award.html",
        award=awards.award(p.r, n, p.translator),
        e=log.entry(p.r, n, p.translator),
        ribbon=ribbon,
    )
