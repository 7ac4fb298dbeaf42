"""Who may do what, on every route."""

import pytest

from api.http.addresses import CAMPAIGN
from tests.api.route_list import ROUTES, STREAM
from tests.table import Table, answered, bearer, problem

ROLES = ("viewer", "player", "gm", "admin")

# Written out apart from the routes. Any other read is a viewer's, and any other write the GM's.
LEAST_ROLE = {
    "POST /api/v1/campaigns": "admin",
    "POST /api/v1/imports": "admin",
    "DELETE ": "admin",
    "POST /entries/{n}/erasure": "viewer",  # Only for what is their own, as other tests show.
    "POST /members/{id}/erasure": "viewer",
    "GET /api/v1/readers": "admin",
    "POST /api/v1/readers": "admin",
    "GET /api/v1/readers/{id}": "admin",
    "DELETE /api/v1/readers/{id}": "admin",
    "GET /api/v1/waiting-links": "admin",
    "POST /api/v1/waiting-links/admissions": "admin",
    "DELETE /api/v1/waiting-links/{id}": "admin",
    "GET /api/v1/club/characters": "admin",  # And readers, who are no members.
    "GET /api/v1/club/missions": "admin",
    "GET /api/v1/club/awards": "admin",
    "GET /members": "gm",
    "GET /members/{id}": "gm",
    "GET /secrets": "gm",
    "GET /webhooks": "gm",
    "GET /webhooks/{id}": "gm",
    "GET /export": "player",
    "POST /notes": "player",
    **{f"{method} /drafts": "player" for method in ("GET", "POST")},
    **{f"{method} /drafts/{{id}}": "player" for method in ("GET", "PUT", "DELETE")},
    "POST /characters/{id}/changes": "player",
    "GET /metrics": "admin",
    "POST /adjustments": "player",
    "POST /missions/{id}/assignment": "player",
    "POST /missions/{id}/rolls": "player",
    "POST /rolls": "player",
    "POST /healings": "player",
    "POST /repairs": "player",
    "POST /attacks": "player",
    "POST /entries/{n}/damage": "player",
    "POST /engagements/{id}/passes": "player",
    "POST /characters/{id}/recovery": "player",
    "POST /characters/{id}/bleeding": "player",
    "POST /moves": "player",
    "POST /tables/{id}/rolls": "player",
    "POST /entries/{n}/choices": "player",
    "POST /characters/{id}/sit-out": "player",
    "POST /entries/{n}/reroll": "player",
    "POST /entries/{n}/soak": "player",
    "POST /entries/{n}/disputes": "player",
    "POST /entries/{n}/corrections": "player",
}


def test_every_route_with_every_kind_of_token(table):
    seats = {role: table.member(role) for role in ROLES[:-1]} | {"admin": table}
    stranger = table.another().member("gm")
    revoked = table.member("gm")
    table.request("DELETE", f"/members/{revoked.member_id}")

    for route in ROUTES:
        name = f"{route.method} {route.path.removeprefix(CAMPAIGN)}"
        least = LEAST_ROLE.get(name, "viewer" if route.method == "GET" else "gm")
        url = route.path.format(campaign=table.id, id="nobody", n=1, night=0)

        method = "HEAD" if route is STREAM else route.method  # A stream would never end.

        def status(headers, method=method, url=url):
            # The body is no JSON: only a caller who has been let in may hear about that.
            return table.client.request(method, url, headers=headers, content=b"{").status_code

        for headers in ({}, bearer("wrong"), bearer(seats["gm"].token[:-1]), revoked.headers):
            assert status(headers) == 401, name
        if route.path.startswith(CAMPAIGN):
            assert status(stranger.headers) == 404, name
        for role, seat in seats.items():
            allowed = ROLES.index(role) >= ROLES.index(least)
            assert status(seat.headers) in ((200, 404, 422) if allowed else (403,)), (name, role)
    assert table.head == 1


def test_only_the_health_check_is_documented_without_a_token(table):
    paths = table.client.get("/openapi.json").json()["paths"]
    unguarded = [path for path in paths for it in paths[path].values() if not it.get("security")]
    assert unguarded == ["/healthz"]


@pytest.mark.parametrize("header", ["", "Bearer", "Basic YTpi", "Bearer é".encode(), "Bearer a.b"])
def test_a_malformed_token_is_no_token(table, header):
    response = table.client.get(table.url, headers={"Authorization": header})
    problem(response, 401)
    assert response.headers["www-authenticate"] == "Bearer"


def test_only_a_viewers_token_works_in_an_address(table):
    def read(seat, path=""):
        return table.client.get(table.url + path, params={"token": seat.token})

    viewer = table.member("viewer")
    assert answered(read(viewer), 200)["id"] == table.id
    problem(read(viewer, "/export"), 403)
    for seat in (table.member("player"), table.member("gm"), table):
        assert seat.token not in str(problem(read(seat), 401))


def test_each_caller_lists_their_own_campaigns(table):
    other = table.another(name="Gaza")

    def listed(seat, **params):
        return table.client.get("/api/v1/campaigns", headers=seat.headers, params=params).json()

    assert [campaign["id"] for campaign in listed(table)["items"]] == [table.id, other.id]
    assert listed(other.member("viewer")) == {"items": [other.get()], "next": None}
    assert listed(table, cursor=listed(table, limit=1)["next"])["items"] == [other.get()]


def test_a_member_is_changed_given_a_new_token_and_removed(any_table):
    gm = any_table.member("gm")
    gm.post("/characters", name="Lucas")
    dana = gm.member("player", name="Dana")
    path, roll = f"/members/{dana.member_id}", {"character": "lucas", "trait": "vigor"}
    dana.refused(403, "/rolls", **roll)

    changed = answered(gm.request("PATCH", path, json={"characters": ["lucas"]}), 200)
    assert changed == {
        "id": dana.member_id,
        "name": "Dana",
        "role": "player",
        "characters": ["lucas"],
    }
    assert gm.items("/members", limit=1)[1] == gm.get(path) == changed
    assert dana.post("/rolls", **roll)["actor"] == "Dana"

    renewed = Table(gm.server, gm.id, gm.post(f"{path}/token")["token"])
    gm.restart()
    dana.refused(401, "/rolls", **roll)
    renewed.post("/rolls", **roll)

    assert gm.request("DELETE", path).status_code == 204
    renewed.refused(401, "/rolls", **roll)
    problem(gm.request("DELETE", path), 404)


def test_a_member_is_no_admin_and_has_only_heroes_who_exist(table):
    table.post("/characters", name="Lucas")
    table.refused(422, "/members", name="Dana", role="admin")
    slip = table.refused(422, "/members", name="Dana", role="player", characters=["lukas"])
    assert "lucas" in slip["detail"]
    assert table.items("/members") == []


def test_a_token_is_shown_once(table):
    def add():
        body = {"name": "Dana", "role": "player"}
        return table.request("POST", "/members", json=body, headers={"Idempotency-Key": "k"})

    first = add()
    assert first.headers["cache-control"] == "no-store"
    token = answered(first, 201)["token"]
    assert token not in str(problem(add(), 409))
    assert len(table.items("/members")) == 1
    assert token not in str(table.get("/members")) + table.request("GET", "/export").text
