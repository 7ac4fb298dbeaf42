"""NULs, lone surrogates and huge integers, in every part of a request, on both databases."""

import json
from urllib.parse import quote

from api.demo import add_demo
from tests.api.route_list import PAGE_ROUTES, ROUTES, STREAM
from tests.table import Server

TEXTS = ("a\x00b", "\ud800")
PAST_64_BITS, PAST_PYTHON = "9" * 20, "9" * 5000  # Python will not convert the second.
NUMBERS = ("9" * 15, PAST_64_BITS, PAST_PYTHON)
ODD_VALUES = (TEXTS[0], int(PAST_64_BITS))
HEADERS = ("Authorization", "Idempotency-Key", "If-Match", "If-None-Match", "Last-Event-ID",
           "Accept-Language", "Content-Length", "Host")  # fmt: skip
IDS = {"characters": "lucas", "vehicles": "car", "units": "escort", "missions": "patrol",
       "engagements": "wells"}  # fmt: skip


def raw(text):
    return text.encode(errors="surrogatepass")


def spoilt(value):
    """The value with each of its parts, and each of its keys, made odd in turn."""
    if isinstance(value, list):
        yield from ([odd] for item in value[:1] for odd in spoilt(item))
    elif isinstance(value, dict):
        yield from (value | {key: odd} for key, part in value.items() for odd in spoilt(part))
        yield value | {TEXTS[0]: 1}
    else:
        yield from TEXTS if isinstance(value, str) else ODD_VALUES[-1:]


def odd_requests(table):
    """Each as a name, whether it must be refused, a method, an address and the rest."""
    asked = set()
    for route in (*ROUTES, *PAGE_ROUTES):
        method = "HEAD" if route is STREAM else route.method
        id = next((id for kind, id in IDS.items() if f"/{kind}/" in route.path), "nobody")
        url = route.path.format(campaign=table.id, id=id, n=13, night=id)
        example = {"json": route.example} if route.body else {}
        for odd in (quote(raw(text)) for text in (*TEXTS, *NUMBERS)):
            if "{id}" in route.path or "{n}" in route.path:
                path = route.path.format(campaign=table.id, id=odd, n=odd)
                yield (route.path, odd), True, method, path, example
            for name, field in route.query.model_fields.items():
                # A form refuses the same on every route. A cursor is for each list to read.
                if (name, odd) == ("cursor", PAST_64_BITS) or (name, odd) not in asked:
                    asked.add((name, odd))
                    address = f"{url}?{field.alias or name}={odd}"
                    yield (route.path, name, odd), False, method, address, example
        if route.body:
            unused = route.body.model_fields.keys() - route.example.keys() - asked
            asked |= unused
            bodies = [route.example | {name: odd} for name in sorted(unused) for odd in ODD_VALUES]
            for body in (*bodies, *spoilt(route.example)):
                yield (route.path, ascii(body)), True, method, url, {"content": json.dumps(body)}
    for text in (*TEXTS, *NUMBERS):
        odd = quote(raw(text))
        yield ("campaign", odd), True, "GET", f"/api/v1/campaigns/{odd}", {}
        yield ("file", odd), True, "GET", f"/static/{odd}", {}
        yield ("front page", odd), False, "GET", f"/?skip={odd}&lang={odd}&{odd}=1", {}
        own = {"X-Wardiary-Page": "1"}
        for path, field in (("/sign-in", "token"), ("/sign-out", "campaign")):
            form = {"content": json.dumps({field: text}), "headers": own}
            yield (path, odd), True, "POST", path, form
        for path in (f"{table.url}/roster", "/api/v1/imports"):
            file = b"name,bennies\n%s,%s\n" % (raw(text), raw(text))
            yield (path[-6:], odd), True, "POST", path, {"content": file}
        cookies = [
            {"Authorization": "", "Cookie": b"wardiary_token_admin=" + raw(text)},
            {"Authorization": "", "Cookie": b"wardiary_token_%s=1" % raw(text)},
            {"Cookie": b"wardiary_language=" + raw(text)},
            {"Authorization": b"Bearer " + raw(text)},
        ]
        for headers in (*cookies, *({name: raw(text)} for name in HEADERS)):
            for method, path in (
                ("GET", "/"),
                ("HEAD", f"{table.url}/stream"),
                ("POST", f"{table.url}/game-nights"),
            ):
                name = (path.replace(table.id, ""), str(headers))
                yield name, False, method, path, {"headers": own | headers}


def answers(database_url):
    found = {}
    with Server(database_url) as server:
        table = server.table(add_demo(server.diary).id)
        for name, refused, method, url, rest in odd_requests(table):
            headers = table.headers | rest.get("headers", {})
            response = table.client.request(method, url, **rest | {"headers": headers})
            status = response.status_code
            assert (400 if refused else 200) <= status < 500, (name, response.text[:300])
            is_problem = response.content and "problem" in response.headers["content-type"]
            found[name] = (status, is_problem and response.json()["detail"])
    return found


def test_odd_input_gets_the_same_answer_from_both_databases(sqlite_url, postgresql_url):
    assert answers(sqlite_url) == answers(postgresql_url)
