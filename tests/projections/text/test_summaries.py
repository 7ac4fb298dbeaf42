import ast
import re
from gettext import NullTranslations
from pathlib import Path
from string import Formatter

import domain
import projections
from domain.model.tracks import TRACKS
from domain.registry import EVENT_TYPES
from domain.roster.tracks import CHANGES
from domain.rulings.cascade import GONE
from domain.rulings.reasons import REASONS
from projections.base.translator import ENGLISH, Translator
from projections.log import log
from projections.text.summaries.telling import CLAUSES
from tests.projections.play import FAILS, HEROIC, SUCCEEDS, patrol, set_out, turn


def sources(package):
    return [path.read_text() for path in Path(package.__file__).parent.rglob("*.py")]


def told(table, after):
    return [entry["summary"] for entry in table.items("/entries", after=after)]


def test_every_event_type_has_a_clause():
    kinds = {kind for kind in EVENT_TYPES.values() if kind.__module__.startswith("domain.")}
    assert kinds == set(CLAUSES)


def test_every_reason_has_its_words():
    named = re.findall(
        r'(?:Reason\(|Finding\(.*code=|GONE\.get\(how, )"(\w+)"', "\n".join(sources(domain))
    )
    spent = {
        f"no_{name}"
        for tracks in TRACKS.values()
        for name, track in tracks.items()
        if track.spent and name in CHANGES
    }
    assert {*named, *spent, *GONE.values(), "rule_gone"} == set(REASONS)
    for wording in REASONS.values():
        assert ENGLISH.say(wording, name="Lucas", was=1, now=2).endswith(".")


def test_every_template_is_a_literal_whose_gaps_are_named():
    calls = [
        node
        for source in sources(projections)
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("say", "count")
    ]
    # These pass on a literal from a table: a move's, a reason's, a Sentence's or that of `says`.
    passed_on = ("declared", "template", "sentence", "self.")
    calls = [call for call in calls if not ast.unparse(call.args[0]).startswith(passed_on)]
    assert len(calls) > 60
    for call in calls:
        for template in call.args[: 1 if call.func.attr == "say" else 2]:
            gaps = {gap for _, gap, _, _ in Formatter().parse(ast.literal_eval(template)) if gap}
            given = {keyword.arg for keyword in call.keywords}
            assert None in given or gaps <= given | {"n"}, template.value


def test_the_patrol_reads_as_a_diary(party):
    patrol(party)
    assert told(party, 0) == [
        "The campaign “Siwa” begins.",
        "Lieutenant Lucas joins the roster.",
        "Private Harold joins the roster.",
        "Private Gunner joins the roster.",
        "Rolls-Royce enters service, crewed by Gunner, Harold and Lucas.",
        "The escort is formed, with 6 Extras.",
        "The mission “Patrol” is given to Harold, Gunner and Lucas, with 6 Extras.",
        "4 cards are dealt: Q♥, J♥, 9♦ and 7♠.",
        (
            "The cards are handed out: Harold takes the Q♥, the Extras take the J♥, "
            "Gunner takes the 9♦ and Lucas takes the 7♠."
        ),
        "Harold succeeds at Persuasion on the Q♥ (5 against 4).",
        "The J♥ costs the Extras one casualty out of 6; The escort has 1 Extra wounded.",
        "Gunner fails Repair on the 9♦ (1 against 4) and takes a wound.",
        "Lucas succeeds at Notice on the 7♠ (5 against the opponent's 3).",
        "The mission “Patrol” ends in success; the party is resupplied.",
    ]


def test_a_bad_day_and_what_bennies_buy(party):
    start = set_out(party, "raid", {"harold": "2C"})[-1]
    ones = {"trait": [1], "wild": [1], "wounds": [2], "vehicle": [3]}
    roll = turn(party, "raid", "harold", ones)["number"]
    party.post(f"/entries/{roll}/reroll", dice=HEROIC)
    party.post(f"/entries/{roll}/reroll", dice=FAILS)
    party.post("/awards", character="harold", promotion=True, mission="raid")
    hit = party.post("/hits", target="harold", wounds=2, reason="A sniper.")["number"]
    party.post(f"/entries/{hit}/soak", dice=SUCCEEDS)
    party.post("/healings", target="harold", dice=SUCCEEDS)
    party.post("/missions/raid/abort", reason="Sandstorm")
    assert told(party, start) == [
        (
            "Harold critically fails Repair on the 2♣ (two ones) and takes 2 wounds; "
            "Rolls-Royce takes 3 wounds."
        ),
        (
            "Harold spends a benny to reroll Repair (success, 4 against 4); "
            "it is a deed that earns a promotion or a medal."
        ),
        "Harold spends a benny to reroll Repair and does no better (failure, -3 against 4).",
        f"Harold is promoted to Lance Corporal for the deed of #{roll}.",
        "Harold takes 2 wounds (A sniper).",
        "Harold spends a benny to soak (success, 5 against 4) and shrugs off a wound.",
        "Harold rolls Vigor to heal (success, 4 against 4); Harold has one wound less.",
        "The mission “Raid” is called off (Sandstorm).",
    ]


def test_changes_to_the_roster_and_the_campaign(party):
    party.post("/characters/lucas/changes", traits={"shooting": "d8"}, edges=["Tactician"])
    party.post("/characters/harold/changes", status="dead")
    party.post("/vehicles/car/changes", crew={})
    party.post("/units/escort/changes", extras=8)
    party.post("/adjustments", target="escort", track="morale", by=-2, reason="Thirst")
    party.post("/adjustments", target="lucas", track="supplies", to=1, reason="Count")
    party.post("/settings", edition="adventure", table_dice="everyone")
    party.post("/game-nights", title="Oasis")
    party.post("/dice/reveal")
    assert told(party, 6) == [
        "Lucas now has Shooting d8; Lucas gains Tactician.",
        "Harold dies.",
        "Rolls-Royce is left without a crew.",
        "The escort has 2 more Extras fit.",
        "The escort loses 2 morale (Thirst).",
        "Lucas now has supplies at 1 (Count).",
        "The settings change: the Adventure edition applies and everyone may enter real dice.",
        "The game night “Oasis” begins.",
        "Dice key 2 is revealed; key 3 takes its place.",
    ]


def test_rulings_say_what_they_did(party):
    roll = patrol(party)["number"]
    start = party.head
    party.post(f"/entries/{roll}/disputes", reason="He had tools.")
    amend = party.rule(roll, "amend", modifiers=[{"value": 3}], reason="So he had")["number"]
    party.rule(amend, reason="He had not")
    party.rule(7, cascade=True, reason="A dream")
    assert told(party, start) == [
        f"Entry #{roll} is disputed (He had tools).",
        (
            f"Entry #{roll} is amended (So he had); "
            "it now reads: Gunner succeeds at Repair on the 9♦ (4 against 4)."
        ),
        f"The ruling #{amend} is undone (He had not).",
        "Entry #7 is struck (A dream); 7 later entries fall.",
    ]


def test_users_text_stays_text(table):
    table.post("/characters", id="x", name="{name} {0.__class__}")
    hit = table.post("/hits", target="x", wounds=1, reason="{reason}\n}{")
    assert hit["summary"] == "{name} {0.__class__} takes a wound ({reason} }{)."
    assert len(table.post("/notes", text="word " * 1000)["summary"]) < 220


def test_a_hero_whose_enlistment_is_struck_keeps_their_name(table):
    enlisted = table.post("/characters", id="x", name="Иван")["number"]
    hit = table.post("/hits", target="x", wounds=1, reason="Shell")["number"]
    table.rule(enlisted, cascade=True)
    struck = table.get(f"/entries/{hit}")
    assert (struck["summary"], struck["characters"]) == ("Иван takes a wound (Shell).", ["x"])


def test_another_tongue_translates_templates_and_terms_but_not_names(table):
    class Catalogue(NullTranslations):
        def gettext(self, message):
            known = {"{rank} {name} joins the roster": "{name} מצטרף כ{rank}", "Private": "טוראי"}
            return known.get(message, message)

        def pgettext(self, context, message):
            return self.gettext(message)

    number = table.post("/characters", name="Private")["number"]
    hebrew = Translator("he", Catalogue(), isolate=True)
    summary = log.entry(table.server.diary.open(table.id), number, hebrew)["summary"]
    assert summary == "\u2068Private\u2069 מצטרף כ\u2068טוראי\u2069."
