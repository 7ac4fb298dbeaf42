"""A named firefight, and what ends with it."""

from tests.domain.firefight import cause, choices, choose, hero, move, muster, now, unit


def test_closing_clears_spotted_pinned_unused_help_and_contacts_choices(table):
    muster(table, ada={"conditions": ["lousy"]}).post("/engagements", title="The well")
    choose(table, move(table, "contact", 10), "initiative", "advantage")
    choose(table, move(table, "strike", 7), "spotted")
    move(table, "help", 10)
    choose(table, move(table, "strike", 7), "pinned")
    table.post("/characters", name="Cy")
    move(table, "help", 10, "cy", target="section")

    closed = table.post("/engagements/the-well/conclusion")
    assert hero(table, "ada", "conditions") == ["lousy"]
    assert (hero(table, "bo", "next_move"), unit(table, "section", "next_move")) == (0, 0)

    table.rule(closed["number"])
    assert hero(table, "ada", "conditions") == [
        "lousy", "initiative", "advantage", "spotted", "pinned",
    ]  # fmt: skip
    assert (hero(table, "bo", "next_move"), unit(table, "section", "next_move")) == (1, 1)


def test_exhaustion_outlasts_the_fight_unless_the_gm_lifts_it(table):
    muster(table, ada={"conditions": ["exhausted"]})
    for lift, left in ((False, ["exhausted"]), (True, [])):
        table.post("/engagements", id=f"lift-{lift}".lower(), title="Dawn")
        table.post(f"/engagements/lift-{lift}/conclusion".lower(), lift_exhaustion=lift)
        assert hero(table, "ada", "conditions") == left


def test_a_contact_left_unchosen_ends_with_the_fight_but_a_price_is_still_owed(table):
    muster(table).post("/engagements", title="Dawn")
    contact, strike = move(table, "contact", 7), move(table, "strike", 7, "bo")
    table.post("/engagements/dawn/conclusion")
    table.refused(409, choices(contact), choices=["initiative"])
    choose(table, strike, "ammo")
    assert hero(table, "bo", "supplies") == 2


def test_the_gm_opens_one_engagement_at_a_time_and_closes_it_once(table):
    player = muster(table).member("player", ["ada"])
    player.refused(403, "/engagements", title="Dawn")
    table.post("/engagements", title="Dawn")
    assert "Dawn" in table.refused(409, "/engagements", title="Dusk")["detail"]
    player.refused(403, "/engagements/dawn/conclusion")
    table.refused(404, "/engagements/dusk/conclusion")

    table.post("/engagements/dawn/conclusion")
    table.refused(409, "/engagements/dawn/conclusion")
    assert cause(table.refused(409, "/engagements", id="dawn", title="Again")) == "id-taken"
    table.post("/engagements", title="Dawn")
    table.post("/engagements/dawn-2/conclusion")


def test_undoing_the_opening_takes_the_closing_and_leaves_the_moves(table):
    opened = muster(table).post("/engagements", title="Dawn")
    helped = move(table, "help", 10)
    closed = table.post("/engagements/dawn/conclusion")
    assert table.rule(opened["number"], cascade=True)["falls"] == [closed["number"]]
    assert (now(table, helped)["status"], hero(table, "bo", "next_move")) == ("standing", 1)


def test_reopening_an_engagement_would_take_the_next_one(table):
    table.post("/engagements", title="Dawn")
    closed = table.post("/engagements/dawn/conclusion")
    following = table.post("/engagements", title="Dusk")
    assert table.preview(closed["number"])["falls"] == [following["number"]]
