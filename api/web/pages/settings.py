"""The GM's page: the campaign's settings, its members, and the links that let them in."""

from collections.abc import Mapping

import segno
from markupsafe import Markup

from api.routes.members import AddMember
from api.web.lan_address import reach_of
from api.web.page import Page, page
from domain.base.inputs import Form
from projections import sheets
from store.members import Member


@page("/settings", "settings.html", role="gm")
def settings(p: Page) -> Mapping[str, object]:
    return {
        "campaign": sheets.campaign(p.r),
        "members": p.call.diary.members.list(p.r.id),
        "reach": reach_of(p.call.request),
    }


@page("/invitations", "invitation.html", role="gm", body=AddMember)
def invite(p: Page) -> Mapping[str, object]:
    new, members = p.call.body, p.call.diary.members
    added = members.add(p.r.id, new.name, new.role, new.characters, p.call.receipt, by=p.actor)
    return _invitation(p, *added)


@page("/invitations/{id}", "invitation.html", role="gm", body=Form)
def invite_again(p: Page, id: str) -> Mapping[str, object]:
    return _invitation(p, *p.call.diary.members.renew(p.r.id, id, p.call.receipt, by=p.actor))


def _invitation(p: Page, member: Member, token: str) -> Mapping[str, object]:
    reach = reach_of(p.call.request)
    link = f"{reach.origin}/sign-in#{token}"
    # Dark on white in either theme: not every camera reads a code the other way round.
    drawing = segno.make_qr(link).svg_inline(dark="#000", light="#fff", omitsize=True)
    return {
        "member": member,
        "link": link,
        "code": Markup(drawing),
        "reach": reach,
        "readers_token": token if member.role == "viewer" else None,  # No other works in a URL.
    }


PAGES = (settings, invite, invite_again)
