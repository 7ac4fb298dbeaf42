"""Nothing of a secret or a draft reaches anyone but the GM, by any way out of a real server."""

import json
from itertools import product
from types import SimpleNamespace

from api.http.addresses import CAMPAIGNS
from store.reports.connect import beside
from tests.api.followers.receivers import Receiver
from tests.api.followers.tables import reported, reported_head
from tests.api.route_list import CLUB_PAGES, PAGE_ROUTES, ROUTES, STREAM
from tests.api.watched import eventually, serving
from tests.secret_play import BODIES, DRAFTS, MARKED, ON_THE_DESK, marked_in, reveal, seal_each
from tests.table import ADMIN_TOKEN, Table, answered, bearer

# Near enough to the secrets' own that a refusal would suggest those, if it knew them.
IDS = ("ada", "graf", "major-vexhol", "the-thrupwic-guard", "the-juggernautilu")
SOUGHT = ("guide", "door", "major", "guard", "sabre")


def requests_of(campaign, entries, drafts):
    """Every route and page, for each entry and id that its path can name."""
    for route in (r for r in (*ROUTES, *PAGE_ROUTES, *CLUB_PAGES) if r is not STREAM):
        fields = route.query.model_fields
        queries = [{}, *([{"format": "csv"}] if "format" in fields else [])]
        queries += [{"secrets": "true"}] if "secrets" in fields else []
        queries += [{"q": word} for word in SOUGHT if "q" in fields]
        queries += [{"character": id} for id in IDS if "character" in fields]
        paths = {
            route.path.format(campaign=campaign, id=id, n=n, night=0)
            for id, n in product((*IDS, *drafts), entries)
        }
        for path, query in product(sorted(paths), queries):
            yield route.method, path, query, route.example


def streamed(client, url, headers, last):
    with client.stream("GET", f"{url}/stream", headers=headers | {"Last-Event-ID": "1"}) as stream:
        for line in stream.iter_lines():
            yield line
            if line.startswith("data: ") and json.loads(line[6:])["number"] == last:
                return


def test_no_marked_word_gets_out_until_it_is_revealed(tmp_path, sqlite_url):
    with (
        Receiver() as hook,
        Receiver() as channel,
        serving(tmp_path, sqlite_url, WARDIARY_WEBHOOK_HOSTS="127.0.0.1") as server,
    ):
        client = server.client
        founded = client.post(CAMPAIGNS, json={"name": "Siwa"}).json()
        gm = Table(SimpleNamespace(client=client), founded["id"], ADMIN_TOKEN)
        gm.post("/webhooks", url=hook.url)
        gm.post("/webhooks", url=channel.url, format="discord")
        gm.post("/characters", name="Ada")
        others = {
            "player": gm.post("/members", name="Dana", role="player", characters=["ada"]),
            "viewer": gm.post("/members", name="Board", role="viewer"),
            "reader": answered(client.post("/api/v1/readers", json={"name": "Club"}), 201),
        }

        def ways_out(entries, roles):
            """The marked words that are found in each."""
            head, said = gm.head, {}
            for role in roles:
                headers = bearer(others[role]["token"])
                answers = (
                    client.request(method, path, params=query, json=body or None, headers=headers)
                    for method, path, query, body in requests_of(gm.id, entries, drafted[:2])
                )
                said[role] = ""
                for answer in answers:
                    assert answer.status_code < 500, answer.url
                    said[role] += f"{answer.headers.raw} {answer.text}"
                said[f"{role}'s stream"] = "".join(streamed(client, gm.url, headers, head))
            for name, receiver in (("webhook", hook), ("discord", channel)):
                said[name] = b"".join(got.body for got in receiver.wait_for(head - 1)).decode()
            eventually(lambda: reported_head(sqlite_url, gm.id) >= head)
            said["reports"] = str(reported(beside(sqlite_url), gm.id))
            said["metrics"] = client.get("/metrics").text
            said["log"] = server.err.read_text() + server.out.read_text()
            return {way: marked_in(text, MARKED + ON_THE_DESK) for way, text in said.items()}

        numbers = seal_each(gm).values()
        drafted = [gm.post("/drafts", **body)["id"] for body in DRAFTS]
        gm.post(f"/drafts/{drafted[0]}/play", count=2)
        gm.request("POST", "/roster?side=enemy", content="Name,Biography\nGraf,Of Lanthornby")
        assert marked_in(str(gm.items("/drafts")), ON_THE_DESK) == set(ON_THE_DESK)
        assert gm.request("POST", "/secrets", json={"unit": BODIES["character"]}).status_code == 422
        assert marked_in(str(gm.items("/secrets"))) == set(MARKED)
        found = ways_out(numbers, others)
        assert {way: words for way, words in found.items() if words} == {}
        assert len(server.lines(message="request", role="player")) > len(ROUTES)

        found = ways_out([reveal(gm, number)["number"] for number in numbers][:1], ["viewer"])
        assert found["viewer"] == found["viewer's stream"] == found["webhook"] == set(MARKED)
        assert {"quillfeather", "vexholm"} <= found["discord"]
        assert "zanzibarite" in found["reports"]


def test_the_command_line_exports_them_only_when_asked(run, table, tmp_path):
    reveal(table, seal_each(table)["vehicle"])
    url, file = table.server.database_url, tmp_path / "siwa.jsonl"
    assert marked_in(run("export", "Siwa", database=url).out) == {"juggernautilus"}
    assert run("export", "Siwa", "--secrets", "--output", file, database=url).code == 0
    assert (marked_in(file.read_text()), file.stat().st_mode & 0o777) == (set(MARKED), 0o600)
    told = run("verify", file).out
    assert told.endswith("Secrets revealed as they were sealed: 1\nSecrets still sealed: 4\n")
