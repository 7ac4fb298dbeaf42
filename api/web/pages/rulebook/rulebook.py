"""The rulebook that everyone can read, the GM's form for one definition, and a file's preview."""

from typing import Annotated, Any

from fastapi import Query
from fastapi.responses import HTMLResponse

from api.http.addresses import Id
from api.http.bodies import Upload
from api.http.dependencies import Gm, Uploader, Viewer
from api.http.language import translator_for
from api.http.queries import AsOf, Parameters
from api.routes import rulebook as importing
from api.routes.roster import LARGEST_ROSTER
from api.web import charts
from api.web.page import AtMoment, PageContext, page_router
from api.web.wording import PageWording
from domain.base.inputs import Name
from domain.engine.context import absent, addressed
from domain.model.definitions import BONUSES_TO, KINDS
from domain.model.tracks import BUILT_IN_TRACKS, EXTRA_TRACKS
from domain.rulebook.defining import built_in_of
from projections.roster import rulebook, track_history

CHANGES_A_CHART = 60

router = page_router()


class Editing(Parameters):
    of: Name | None = None
    """The id of the definition that the form starts from."""
    copied: bool = False
    cards: bool = False


@router.get("/rulebook")
def reading(caller: Viewer, query: AtMoment) -> HTMLResponse:
    p = PageContext(caller, query)
    changes = track_history.latest(p.r, p.r.id, CHANGES_A_CHART, None)["items"]
    return p.render(
        "rulebook/rulebook.html",
        book=rulebook.rulebook(p.r, p.translator),
        lines=charts.lines(changes[::-1]),
    )


@router.post("/rulebook/preview", max_body_size=LARGEST_ROSTER)
def preview(
    caller: Uploader, file: Upload, query: Annotated[importing.RulesOptions, Query()]
) -> HTMLResponse:
    p = PageContext(caller, AsOf())
    command, read = importing.read(caller, file, query)
    book = importing.tried(caller, command)
    return p.render(
        "rulebook/preview.html",
        book=book,
        file=read,
        worded=PageWording(p.translator, p.r),
        newcomers={(kind, each["id"]): each["name"] for kind in KINDS for each in book[kind]},
    )


@router.get("/rulebook/{id}")
def editor(caller: Gm, id: Id, query: Annotated[Editing, Query()]) -> HTMLResponse:
    """`id` is the kind of definition."""
    p = PageContext(caller, AsOf(lang=query.lang))
    if id not in KINDS:
        raise absent(id)
    listed = {each["id"]: each for each in rulebook.listed(p.state, id, p.translator)}
    given: dict[str, Any] = addressed(listed, query.of) if query.of else {"cards": query.cards}
    if query.copied:
        name = translator_for(p.language).say("{name} (a copy)", name=given["name"][:80])
        given |= {"id": "", "name": name}
    return p.render(
        "rulebook/editor.html",
        kind=id,
        d=given,
        listed=listed,
        still=True,
        built_in_usual=built_in_of(p.state, "usual_modifiers"),
        bonuses_to=BONUSES_TO,
        built_in_tracks=sorted(BUILT_IN_TRACKS - EXTRA_TRACKS.keys()),
    )
