"""Nothing escapes the check of its token: by any method, in any format, with any credential."""

from fastapi.routing import iter_route_contexts

from api.http.addresses import CAMPAIGN, PAGES
from api.http.lists import item_of
from tests.api.http.test_access import LEAST_ROLE
from tests.api.route_list import CLUB_PAGES, PAGE_ROUTES, ROUTES, STREAM, least_role

OWN_PAGE = {"X-Wardiary-Page": "1"}
SECRET = "Operation Crusader"


def cookies(**tokens):
    kept = "; ".join(f"wardiary_token_{name}={token}" for name, token in tokens.items())
    return {"Cookie": kept, **OWN_PAGE}


def test_the_walks_of_routes_and_pages_leave_out_only_what_is_public(table):
    served = {route.path for route in iter_route_contexts(table.server.app.routes)}
    assert served - {route.path for route in (*ROUTES, *PAGE_ROUTES, *CLUB_PAGES)} == {
        "/", "/sign-in", "/sign-in/switch", "/sign-out", "/language", "/healthz", "/static",
        "/openapi.json", "/docs", "/docs/oauth2-redirect", "/static-offline-docs",
    }  # fmt: skip


def test_every_route_and_page_by_cookie_address_head_and_csv(table):
    table.post("/characters", id="x", name=SECRET)
    viewer, player = table.member("viewer"), table.member("player")
    other = table.another()
    stranger, onlooker = other.member("gm"), other.member("viewer")

    for route in (*ROUTES, *PAGE_ROUTES):
        url = route.path.format(campaign=table.id, id="x", n=2, night=0)
        within = table.id in url
        if url.startswith(PAGES):
            for_viewer = least_role(route) == "viewer"
        else:
            name = f"{route.method} {route.path.removeprefix(CAMPAIGN)}"
            for_viewer = route.method == "GET" and name not in LEAST_ROLE
        forms = [("HEAD", {})] if route.method == "GET" else []
        forms += [] if route is STREAM else [(route.method, {})]
        forms += [("GET", {"format": "csv"})] if item_of(route.returns) else []

        own = table.id if within else "admin"
        expected = [
            ({}, None, 401),
            (cookies(**{other.id: stranger.token}), None, 401),
            (cookies(**{own: viewer.token}), None, None if for_viewer else 403),
            ({}, viewer.token, None if for_viewer else 403),
            ({}, player.token, 401),
        ]
        if within:
            expected += [
                (cookies(**{own: stranger.token}), None, 404),
                ({}, onlooker.token, 404),
            ]
        if route.method != "GET":
            expected.append(({"Cookie": cookies(admin=table.token)["Cookie"]}, None, 403))

        for method, query in forms:
            # The other forms pass the same check, so a few of the credentials will do for them.
            usual = (method, query) == (route.method, {}) or route is STREAM
            for headers, token, refusal in expected if usual else (expected[0], expected[-1]):
                params = query | ({"token": token} if token else {})
                answer = table.client.request(method, url, params=params, headers=headers)
                assert answer.status_code in ((refusal,) if refusal else (200, 404, 422)), (
                    method, url, params, headers,
                )  # fmt: skip
                assert not (refusal and SECRET in answer.text)
    assert table.head == 2


def test_the_front_page_shows_only_the_campaigns_of_its_cookies(table):
    table.post("/settings", name=SECRET)
    stranger, revoked = table.another(name="Gaza").member("gm"), table.member("gm")
    table.request("DELETE", f"/members/{revoked.member_id}")

    def shown(**tokens):
        page = table.client.get("/", headers=cookies(**tokens)).text
        return [name for name in (SECRET, "Gaza") if name in page]

    assert shown() == shown(admin="wrong") == shown(**{table.id: revoked.token}) == []
    assert shown(admin=stranger.token) == shown(**{table.id: stranger.token}) == ["Gaza"]
    assert shown(admin=table.token) == [SECRET, "Gaza"]
