"""A campaign's past comes in through the pages, is audited, and goes on to a sequel."""

from playwright.sync_api import expect

from tests.api.web.conftest import PHONE
from tests.api.web.filling import fill, press, preview, submit, unfold
from tests.past_play import SQUAD, as_csv, muster, roster, two_years


def test_two_years_come_in_and_an_old_medal_is_audited_there_and_in_the_sequel(room):
    gm = room.server.found(name="Normandy", army="us-ww2")
    page = room.enter(gm, "/roster")
    preview(page, "Character file", roster())
    press(page, "Add them to the roster")
    expect(page.locator("#hero-tiles")).to_contain_text("Jack Malone")
    dana = gm.member("player", ["sal-russo"], name="Dana")

    preview(page, "Character file", as_csv(two_years()))
    expect(page.locator("#import-roster")).to_contain_text("a row for each mission")
    page.get_by_role("link", name="Import past missions").click()
    preview(page, "Spreadsheet", as_csv(two_years()))
    expect(page.locator("#past-preview .dossier")).to_have_count(50)
    press(page, "Put them on record")
    expect(page.locator("#reported h2").first).to_contain_text("The bridge at Carentan")
    assert (len(gm.items("/missions")), len(gm.items("/characters"))) == (50, len(SQUAD))

    def audit(page, id):
        page.goto(f"/c/{id}/honours")
        page.locator("#honours-sal-russo").get_by_role("link", name="Bronze Star").click()
        for text in ("Reported", "He held the line alone.", "Sal Russo", "A patrol near Remagen"):
            expect(page.locator("main")).to_contain_text(text)

    audit(page, gm.id)
    page.goto(f"/c/{gm.id}/book")
    expect(page.locator("main")).to_contain_text("Before the log")
    expect(page.locator("main")).to_contain_text("brought up the rear")

    page.goto(f"/c/{gm.id}/settings")
    unfold(page, "sequel")
    expect(page.locator("#found-sequel").get_by_label("Cy Brandt")).not_to_be_checked()
    submit(page, "found-sequel", "Start the sequel", name="The Rhine")
    expect(page.locator("header").first).to_contain_text("The Rhine")
    [sequel] = gm.items("/sequels")

    phone = room.enter(dana, "", PHONE)
    unfold(phone, "places")
    phone.get_by_role("dialog").get_by_role("link", name="The sequel").click()
    press(phone, "Go on to the sequel")
    expect(phone.locator("header").first).to_contain_text("The Rhine")
    expect(phone.locator("#action")).to_contain_text("Sal Russo")
    audit(phone, sequel["id"])


def test_the_preview_asks_about_dates_and_adds_what_the_army_lacks(room):
    gm = muster(room.server.found())
    page = room.enter(gm, "/past-missions", PHONE)
    rows = "Mission,Played,Heroes,Awards\nThe mill,03/04/2025,Malone,Malone: Croix de Guerre\n"
    preview(page, "Spreadsheet", rows)
    expect(page.locator("#date-order")).to_contain_text("03/04/2025")
    expect(page.get_by_role("button", name="Put them on record")).to_have_count(0)
    press(page, "The month")
    press(page, "Add the medal")
    expect(page.locator("#past-preview")).to_contain_text("will be added")
    press(page, "Put them on record")
    expect(page.locator("#reported")).to_contain_text("Croix de Guerre")
    assert gm.get("/missions/the-mill")["played_on"] == "2025-03-04"

    page.goto(f"/c/{gm.id}/roster")
    preview(page, "Character file", "Name,Rank\nAda,Gunnery Chief\n")
    page.get_by_label("Its place").select_option('"Sergeant"')
    press(page, "Add the rank")
    press(page, "Add them to the roster")
    expect(page.locator("#hero-tiles")).to_contain_text("Gunnery Chief")
    ranks = [rank["name"] for rank in gm.get("")["army"]["ranks"]]
    assert ranks[ranks.index("Sergeant") + 1] == "Gunnery Chief"


def test_a_mission_is_reported_by_form_and_then_reported_anew(room):
    gm = muster(room.server.found())
    page = room.enter(gm, "/past-missions", PHONE)
    unfold(page, "open-report", "report-award-0")
    page.locator("#report").get_by_label("Jack Malone").first.check()
    award = {"character": "malone", "medal": "Silver Star", "citation": "He held the door."}
    fill(page.locator("#report"), **{f"awards.#0.{name}": text for name, text in award.items()})
    submit(page, "report", "Put it on record", title="The mill", played_on="2024-05-04")
    expect(page.locator("#reported")).to_contain_text("He held the door.")

    report = gm.head
    gm.post(
        "/awards", character="malone", medal="Purple Heart", occasion="the-mill", citation="A leg."
    )
    page.goto(f"/c/{gm.id}/past-missions/{report}")
    press(page, "Undo the report")
    page.locator("#report").get_by_label("Jack Doyle").first.check()
    submit(page, "report", "Put it on record")
    expect(page.locator("h1")).to_contain_text("The mill")
    [mission] = gm.items("/missions")
    assert (mission["heroes"], mission["played_on"]) == (["malone", "doyle"], "2024-05-04")
    assert gm.get("/characters/malone")["medals"] == ["Silver Star", "Purple Heart"]
    standing = [a["citation"] for a in gm.items("/awards") if a["status"] == "standing"]
    assert sorted(standing, key=str) == ["A leg.", "He held the door."]


def test_an_old_medal_is_given_its_citation_from_the_sheet(room):
    gm = muster(room.server.found())
    page = room.enter(gm, "/characters/malone", PHONE)
    unfold(page, "edit-honours", "old-award-fold")
    submit(page, "old-award", "Put it on record", citation="At the ford.")
    expect(page.locator("main")).to_contain_text("(\u2068At the ford")
    assert gm.get("/characters/malone")["medals"] == ["Silver Star", "Purple Heart"]
