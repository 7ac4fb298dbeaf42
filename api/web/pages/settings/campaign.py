"""The GM's page: the campaign's settings and army, its members and their links, its webhooks."""

from datetime import timedelta
from time import time

from babel.dates import format_timedelta
from fastapi import Request
from fastapi.responses import HTMLResponse

from api.followers.webhooks.health import WebhookHealth, health
from api.http.addresses import Id
from api.http.dependencies import Gm
from api.http.queries import NoQuery
from api.http.writes import Write
from api.routes.members import AddMember
from api.routes.webhooks import AddWebhook, added, tested
from api.web.lan_address import lan_address
from api.web.links import sign_in_links
from api.web.page import AtMoment, PageContext, page_router
from api.web.rendering import render
from domain.base.inputs import Form
from domain.roster.awards import names_held
from projections.indexes.index import index_of
from projections.indexes.members import THE_ADMIN
from projections.roster import sheets
from projections.story.book import last_epilogue
from store.members import Member
from store.webhooks import Webhook, Webhooks

router = page_router()


@router.get("/settings")
def settings(caller: Gm, query: AtMoment) -> HTMLResponse:
    p = PageContext(caller, query)
    members = caller.diary.members.list(p.r.id)
    present = {THE_ADMIN, *(member.id for member in members)}
    # An import brings the names in the log, and no members.
    named = index_of(p.r).members.at(p.r.head) | caller.diary.members.former(p.r.id)
    return p.render(
        "settings/settings.html",
        campaign=sheets.campaign(p.r),
        epilogue=last_epilogue(p.r),
        held=names_held(p.r),
        members=members,
        former={id: name for id, name in named.items() if id not in present},
        waiting=caller.diary.members.waiting(p.r.id),
        unlinked=caller.diary.members.unlinked(p.r.id),
        address=lan_address(caller.request),
        hooks=[_watched(p, hook) for hook in Webhooks(caller.diary).of(p.r.id)],
        hosts=caller.request.app.state.settings.webhook_hosts,
    )


@router.post("/invitations")
def invite(caller: Gm, query: AtMoment, body: AddMember, write: Write) -> HTMLResponse:
    p, receipt = PageContext(caller, query), write.receipt(body)
    invited = caller.diary.members.add(
        p.r.id, body.name, body.role, body.characters, receipt, by=p.actor
    )
    return _invitation(p, caller.request, *invited)


@router.post("/invitations/{id}")
def invite_again(caller: Gm, id: Id, query: AtMoment, body: Form, write: Write) -> HTMLResponse:
    p, receipt = PageContext(caller, query), write.receipt(body, (id,))
    renewed = caller.diary.members.renew(p.r.id, id, receipt, by=p.actor)
    return _invitation(p, caller.request, *renewed)


@router.post("/webhooks")
def add_webhook(caller: Gm, query: AtMoment, body: AddWebhook, write: Write) -> HTMLResponse:
    p, hook = PageContext(caller, query), added(caller, body, write)
    # Discord checks no signature.
    return p.render(
        "settings/webhook_added.html", secret=hook.secret if hook.format == "standard" else None
    )


@router.post("/webhooks/{id}/test")
async def test_webhook(caller: Gm, id: Id, query: NoQuery, body: Form) -> HTMLResponse:
    return render("settings/webhook_tested.html", caller.language, test=await tested(caller, id))


def _watched(p: PageContext, hook: Webhook) -> tuple[WebhookHealth, str | None]:
    """With how soon it is tried again."""
    left = timedelta(seconds=max(1, (hook.due or 0) - time()))
    wait = format_timedelta(left, add_direction=True, locale=p.language) if hook.due else None
    return health(hook, p.head, p.translator), wait


def _invitation(p: PageContext, request: Request, member: Member, token: str) -> HTMLResponse:
    readers_token = token if member.role == "viewer" else None  # No other works in a URL.
    return p.render(
        "settings/invitation.html",
        member=member,
        links=sign_in_links(request, token),
        address=lan_address(request),
        readers_token=readers_token,
    )
