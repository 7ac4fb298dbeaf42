"""The GM's page: the campaign's settings and army, its members, and the links that let them in."""

from fastapi.responses import HTMLResponse

from api.http.addresses import Id
from api.http.dependencies import Gm
from api.http.writes import Write
from api.routes.members import AddMember
from api.web.lan_address import LanAddress, lan_address
from api.web.links import sign_in_link
from api.web.page import AtMoment, PageContext, page_router
from domain.base.inputs import Form
from domain.roster.awards import names_held
from projections import sheets
from store.members import Member

router = page_router()


@router.get("/settings")
def settings(caller: Gm, query: AtMoment) -> HTMLResponse:
    p = PageContext(caller, query)
    return p.render(
        "settings.html",
        campaign=sheets.campaign(p.r),
        held=names_held(p.r),
        members=caller.diary.members.list(p.r.id),
        address=lan_address(caller.request),
    )


@router.post("/invitations")
def invite(caller: Gm, query: AtMoment, body: AddMember, write: Write) -> HTMLResponse:
    p, receipt = PageContext(caller, query), write.receipt(body)
    added = caller.diary.members.add(
        p.r.id, body.name, body.role, body.characters, receipt, by=p.actor
    )
    return _invitation(p, lan_address(caller.request), *added)


@router.post("/invitations/{id}")
def invite_again(caller: Gm, id: Id, query: AtMoment, body: Form, write: Write) -> HTMLResponse:
    p, receipt = PageContext(caller, query), write.receipt(body, (id,))
    renewed = caller.diary.members.renew(p.r.id, id, receipt, by=p.actor)
    return _invitation(p, lan_address(caller.request), *renewed)


def _invitation(p: PageContext, address: LanAddress, member: Member, token: str) -> HTMLResponse:
    link, code = sign_in_link(address, token)
    readers_token = token if member.role == "viewer" else None  # No other works in a URL.
    return p.render(
        "invitation.html",
        member=member,
        link=link,
        code=code,
        address=address,
        readers_token=readers_token,
    )
