"""What Prometheus is told."""

import os
import signal

import pytest
from prometheus_client.parser import text_string_to_metric_families

from api.http.addresses import CAMPAIGN, CAMPAIGNS
from tests.api.watched import eventually, serving
from tests.table import ADMIN_TOKEN, Server, bearer


def scrape(client):
    response = client.get("/metrics", headers=bearer(ADMIN_TOKEN))
    assert response.headers["content-type"].startswith("text/plain; version=0.0.4")
    return [s for family in text_string_to_metric_families(response.text) for s in family.samples]


def total(client, name, **labels):
    return sum(
        sample.value
        for sample in scrape(client)
        if sample.name == f"wardiary_{name}" and labels.items() <= sample.labels.items()
    )


def test_requests_are_counted_and_timed_by_template(table):
    table.post("/characters", name="Lucas")
    for hero in ("lucas", "lucas", "nobody"):
        table.request("GET", f"/characters/{hero}")
    table.request("PUT", "/characters/lucas")
    table.client.get("/healthz")
    table.client.get("/static/forms.js")

    sheet = {"route": CAMPAIGN + "/characters/{id}"}
    assert total(table.client, "requests_total", **sheet, method="GET", status="200") == 2
    assert total(table.client, "requests_total", **sheet, method="GET", status="404") == 1
    assert total(table.client, "requests_total", **sheet, method="PUT", status="405") == 1
    assert total(table.client, "requests_total", route="/healthz") == 1
    assert total(table.client, "requests_total", route="/static/{file}", status="200") == 1
    assert total(table.client, "request_duration_seconds_bucket", **sheet, le="+Inf") == 4
    assert total(table.client, "request_duration_seconds_sum", **sheet) > 0


def test_an_entry_is_counted_only_when_it_is_recorded(table):
    for _ in range(2):
        table.request("POST", "/notes", json={"text": "Dawn."}, headers={"Idempotency-Key": "1"})
    table.refused(422, "/notes")
    table.preview(2)
    assert total(table.client, "entries_total", kind="note") == 1
    assert total(table.client, "entries_total") == table.head == 2


def test_nothing_that_a_caller_writes_becomes_a_label(table):
    def series_after(word):
        for path in (f"/{word}", f"/static/{word}", f"{CAMPAIGNS}/{word}", f"{table.url}/{word}"):
            table.client.get(path, params={"token": word})
            table.client.request(word.upper(), path)
        table.request("GET", f"/characters/{word}")
        scrape(table.client)
        return [(sample.name, sample.labels) for sample in scrape(table.client)]

    first = series_after("lucas")
    assert series_after("harold") == first
    assert "lucas" not in str(first).lower()
    assert table.id not in str(first)


def test_two_apps_in_one_process_keep_their_own_figures(table, sqlite_url):
    table.another().get()
    with Server(sqlite_url) as other:
        other.table(table.id).get()
        assert total(other.client, "entries_total") == 0
        assert total(other.client, "open_campaigns") == 1
    assert total(table.client, "entries_total") == 2
    assert total(table.client, "resident_memory_bytes") > 10 * 2**20


@pytest.mark.fault
def test_any_worker_reports_for_all_even_after_one_has_died(tmp_path, sqlite_url):
    with serving(tmp_path, sqlite_url, workers=2) as server:
        client, notes = server.client, []
        url = client.post(CAMPAIGNS, json={"name": "Siwa"}).headers["location"]

        def both_have_written():
            notes.append(client.post(f"{url}/notes", json={"text": "Dawn."}).raise_for_status())
            return len({line["pid"] for line in server.lines(route=CAMPAIGN + "/notes")}) == 2

        eventually(both_have_written)
        with client.stream("GET", f"{url}/stream"), client.stream("GET", f"{url}/stream"):
            eventually(lambda: total(client, "open_streams") == 2)
        eventually(lambda: total(client, "open_streams") == 0)
        eventually(lambda: total(client, "open_campaigns") == 2)

        os.kill(server.workers()[0], signal.SIGKILL)
        eventually(lambda: len(server.workers()) == 3)
        eventually(lambda: total(client, "workers") == 2 and total(client, "open_campaigns") == 1)
        assert total(client, "entries_total", kind="note") == len(notes)
        assert total(client, "requests_total", route=CAMPAIGN + "/notes") == len(notes)
        assert list(server.temp.glob("wardiary-metrics-*"))
    assert not list(server.temp.glob("wardiary-metrics-*"))
