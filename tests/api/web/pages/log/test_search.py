import re
from datetime import UTC, datetime
from html import unescape

from playwright.sync_api import expect

from tests.api.web.conftest import PHONE
from tests.api.web.filling import unfold
from tests.projections.play import muster, patrol
from tests.table import Server


def log(table, status=200, **query):
    page = table.client.get(f"/c/{table.id}/log", params=query, headers=table.headers)
    assert page.status_code == status, page.text
    return page.text


def marks(html):
    return [unescape(each) for each in re.findall("<mark>(.*?)</mark>", html)]


def shown(html):
    return [int(number) for number in re.findall(r'id="entry-(\d+)"', html)]


def test_words_are_marked_as_they_were_written_and_never_become_html(table):
    table.post("/notes", text="<b>Café</b> & הַמַּיִם, Straße")
    html = log(table, q="<b>cafe & מים ss")
    assert marks(html) == ["<b>Café", "&", "מַּיִם", "ß"]
    assert "<b>Caf" not in html
    assert html.count("\u2068") == html.count("\u2069")
    assert shown(log(table, q="amp")) == []


def test_quotes_punctuation_and_a_missing_apostrophe_find_what_was_meant(table):
    first, second = (
        table.post("/notes", text=t)["number"] for t in ("Don't go, Bert", "Go? Don’t!")
    )
    assert marks(log(table, q="dont")) == ["Don’t", "Don't"]
    assert shown(log(table, q="go, don't!")) == [second, first]
    assert marks(log(table, q="“dont go”")) == ["Don't go"]
    third = table.post("/notes", text="The dry\r\n\nwell")["number"]
    assert shown(log(table, q='"dry well"')) == [third]


def test_an_entrys_number_leads_to_it(table):
    number = table.post("/notes", text="Post #99")["number"]
    assert f"<h1>Entry #\u2068{number}" in log(table, q=f" #{number}")
    assert shown(log(table, q="#99")) == [number]


def test_a_long_note_is_cut_down_to_its_hits(table):
    table.post("/notes", text="חול " * 1000 + "באר עמוקה " + "חול " * 1000)
    html = log(table, q="באר")
    assert "<mark>באר</mark> עמוקה" in html
    assert html.count("חול") < 200
    assert html.count("\u2068") == html.count("\u2069")


def test_what_was_matched_is_shown_even_if_the_sentence_lacks_it(table):
    table.post("/characters", name="Omar", biography="A <i>shepherd</i> from Siwa.")
    table.post("/rolls", character="omar", trait="shooting", unskilled=True)
    assert "A &lt;i&gt;<mark>shepherd</mark>" in log(table, q="shepherd")
    assert marks(log(table, q="стрельба")) == ["Стрельба"]


def test_a_hit_leads_to_its_firefight_while_that_stands(table):
    before = table.post("/notes", text="smoke")["number"]
    opening = table.post("/engagements", title="The wells")["number"]
    during = table.post("/notes", text="smoke")["number"]
    table.post("/engagements/the-wells/conclusion")
    after = table.post("/notes", text="smoke")["number"]
    remembered = table.post("/notes", text="smoke", because=during)["number"]
    html = log(table, q="smoke")
    assert shown(html) == [remembered, after, during, before]
    assert re.findall(r"/engagements/the-wells#passage-(\d+)", html) == [
        f"{remembered}",
        f"{during}",
    ]
    table.rule(opening, cascade=True)
    assert "#passage" not in log(table, q="smoke")
    assert "Choose" in log(table, 422, night=4)


def test_dates_are_the_readers_days_on_the_page_and_in_its_csv(sqlite_url):
    with Server(sqlite_url, clock=lambda: datetime(2026, 3, 6, 23, tzinfo=UTC)) as server:
        table, day = server.found(), {"from": "2026-03-07", "to": "2026-03-07"}
        assert shown(log(table, **day)) == shown(log(table, **day, zone="No/Where")) == []
        html = log(table, **day, zone="Asia/Jerusalem", q="siwa")
        assert shown(html) == [1]
        address = unescape(re.search(r'href="([^"]*format=csv[^"]*)"', html)[1])
        assert "q=siwa" in address
        assert len(table.client.get(address, headers=table.headers).text.splitlines()) == 2


def test_a_search_typed_on_any_page_outlasts_an_update_and_leads_to_the_mission(room):
    table = room.server.found()
    muster(table)
    table.post("/game-nights", title="Siwa")
    patrol(table)
    page = room.enter(table.member("viewer"), "", PHONE, timezone_id="Asia/Jerusalem")
    unfold(page, "places")
    page.get_by_role("searchbox").press_sequentially("bart")
    struck = table.post("/notes", text="No barter here.")["number"]
    head = table.rule(struck)["number"]
    expect(page.locator("body")).to_have_attribute("data-head", str(head))
    page.keyboard.type("er\n")
    expect(page.locator("mark")).to_have_text(["barter", "Barter"])
    expect(page.locator(f"#entry-{struck} del mark")).to_be_visible()

    page.get_by_text("Filter", exact=True).click()
    page.locator("[name=character]").select_option("harold")
    page.get_by_label("First day").fill("2020-01-01")
    page.get_by_role("button", name="Show", exact=True).click()
    expect(page).to_have_url(re.compile(r"\?q=barter&character=harold&from=2020-01-01&zone=Asia"))
    expect(page.locator(".setting")).to_contain_text("Siwa")
    page.locator(".setting a").first.click()
    expect(page).to_have_url(re.compile(r"/missions/patrol#passage-\d+$"))
