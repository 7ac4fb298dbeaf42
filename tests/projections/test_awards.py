from tests.projections.play import FAILS, HEROIC, numbers, set_out, turn
from tests.table import problem


def test_the_evidence_for_a_medal(party):
    _, deal, assignment = set_out(party, "raid", {"harold": "AC", "lucas": "2C"})
    turn(party, "raid", "harold", FAILS)
    roll = turn(party, "raid", "lucas", FAILS)["number"]
    reroll = party.post(f"/entries/{roll}/reroll", dice=HEROIC)["number"]
    assert party.get("/characters/lucas")["deeds"] == [{"entry": roll, "mission": "raid"}]
    assert numbers(party, "/deeds", "award") == [None]
    dispute = party.post(f"/entries/{reroll}/disputes", reason="Cocked die")["number"]
    upheld = party.rule(dispute, "uphold")["number"]
    medal = party.post("/awards", character="lucas", medal="MC", mission="raid")["number"]
    award = party.get(f"/awards/{medal}")
    assert (award["medal"], award["basis"], award["deed"]) == ("Military Cross", "deed", roll)
    cited = [deal, assignment, roll, reroll, dispute, upheld]
    assert award["evidence"] == [party.get(f"/entries/{number}") for number in cited]
    assert [(d["entry"], d["award"]) for d in party.items("/deeds")] == [(roll, medal)]


def test_an_amend_makes_an_old_roll_a_deed_and_its_undoing_fells_the_medal(party):
    set_out(party, "first", {"harold": "2C"})
    old = turn(party, "first", "harold", FAILS)["number"]
    set_out(party, "second", {"lucas": "2C"})
    new = turn(party, "second", "lucas", HEROIC)["number"]
    assert numbers(party, "/deeds", "entry") == [new]
    amend = party.rule(old, "amend", dice=HEROIC)["number"]
    assert numbers(party, "/deeds", "entry", limit=1) == [old, new]
    assert numbers(party, "/deeds", "entry", at=amend - 1) == [new]
    medal = party.post("/awards", character="harold", medal="MM", mission="first")["number"]
    undo = party.rule(amend, cascade=True)["number"]
    assert numbers(party, "/deeds", "entry") == [new]
    fallen = party.get(f"/awards/{medal}")
    assert fallen["status"] == "struck"
    assert [entry["number"] for entry in fallen["evidence"]][-3:] == [old, amend, undo]


def test_each_award_shows_its_basis(party):
    party.post("/characters", name="Old Bill", medals=["MM", "VC", "MM"])
    party.post("/awards", character="harold", promotion=True, citation="Steady")
    party.post("/awards", character="old-bill", rank="Sergeant", citation="Long service")
    awards = party.items("/awards", limit=2)
    assert [(a["entry"], a["medal"] or a["rank"], a["basis"]) for a in awards] == [
        (7, "Military Medal", "carried_over"),
        (7, "Victoria Cross", "carried_over"),
        (7, "Military Medal", "carried_over"),
        (8, "Lance Corporal", "discretionary"),
        (9, "Sergeant", "discretionary"),
    ]
    assert numbers(party, "/awards", "entry", character="old-bill", limit=1) == [7, 7, 7, 9]
    assert party.get("/characters/old-bill")["awards"] == [
        {"medal": "Victoria Cross", "bars": 0},
        {"medal": "Military Medal", "bars": 1},
    ]
    problem(party.request("GET", "/awards/2"), 404)


def test_any_of_the_medals_carried_over_in_one_entry_can_be_picked(table):
    roster = b"Name,Medals\nAnn,MM; VC\nBob,DCM; VC"
    number = table.request("POST", "/roster", content=roster).json()["number"]

    def picked(query):
        award = table.request("GET", f"/awards/{number}?{query}").json()
        assert [entry["number"] for entry in award["evidence"]] == [number]
        return award["character"], award["medal"]

    assert picked("") == ("ann", "Military Medal")
    assert picked("medal=Victoria Cross") == ("ann", "Victoria Cross")
    assert picked("character=bob") == ("bob", "Distinguished Conduct Medal")
    assert picked("character=bob&medal=vc") == ("bob", "Victoria Cross")
    problem(table.request("GET", f"/awards/{number}?character=bob&medal=MM"), 404)
    problem(table.request("GET", f"/awards/{number}?medal=Tin Star"), 422)


def test_a_promotion_is_listed_once_at_the_rank_that_it_now_leads_to(party):
    first = party.post("/awards", character="harold", promotion=True, citation="One")["number"]
    party.post("/awards", character="harold", promotion=True, citation="Two")
    party.rule(first)
    assert [(a["rank"], a["status"]) for a in party.items("/awards")] == [
        ("Lance Corporal", "struck"),
        ("Lance Corporal", "standing"),
    ]
