"""Each service record as a person would piece it together from the other reads."""

from collections import Counter

from domain.combat.damage import DamageRolled
from domain.model.sheets import Character, Unit
from domain.rolls.soaks import WoundsSoaked
from projections import awards
from projections.base.translator import ENGLISH
from projections.base.wording import as_read
from projections.combat import engagements
from projections.log.chronology import Chronology
from projections.log.outcomes import outcomes
from projections.missions import missions
from projections.roster import sheets, totals
from projections.service_record import service_record
from tests.projections.recount import ALL

LISTS = ("missions", "wounds", "deeds", "awards", "postings", "fate", "put_down")


def assert_records_agree(view):
    histories = missions.missions(view, ENGLISH, ALL, None)["items"]
    fights = engagements.engagements(view, ENGLISH, ALL, None)["items"]
    deeds = awards.deeds(view, ALL, None)["items"]
    blows = list(wounding_blows(view))
    for total in totals.characters(view, ALL, None)["items"]:
        id = total["id"]
        record = service_record(view, id)
        for name in LISTS:
            numbers = [row["entry"] for row in record[name]]
            assert name == "fate" or numbers == sorted(numbers, key=Chronology(view).place)
            assert all(view.docket.status(n, view.head) != "struck" for n in numbers)
        assert_missions_agree(record, histories, fights)
        assert_wounds_agree(record, total, view)
        own = [(number, wounds, down) for number, by, wounds, down in blows if by == id]
        assert [row["entry"] for row in record["put_down"]] == [n for n, _, down in own if down]
        assert total["wounds_dealt"] == sum(wounds for _, wounds, _ in own)
        assert_ends_as_the_sheet(record, sheets.character(view, id))
        theirs = [(deed["entry"], deed["award"]) for deed in deeds if deed["character"] == id]
        assert [(deed["entry"], deed["award"]) for deed in record["deeds"]] == theirs


def wounding_blows(view):
    """Each one's entry, its dealer, the wounds left after a soak, and whether they felled."""
    versions = [as_read(view, entry) for entry in view.entries(1, view.head)]
    standing = [v for v in versions if v.stands and v.number not in view.docket.rulings]
    soaks = {
        event.hit: (version.number, event)
        for version in standing
        for event in version.events
        if type(event) is WoundsSoaked
    }
    soaked = {soak.spares: 1 for _, soak in soaks.values()}
    soaked |= {hit: soak.wounds + soak.spare for hit, (_, soak) in soaks.items()}
    for number, (first, counts, _) in outcomes(standing).items():
        hit, revision = counts.events[0], first.revision
        if type(first.events[0]) is DamageRolled and hit.wounds:
            wounds = max(0, hit.wounds - soaked.get(number, 0))
            target = view.state_before(number).sheet(hit.target)
            if isinstance(target, Unit):
                down = True
            else:
                limit = target.out_at if isinstance(target, Character) else target.wrecked_at
                before, was_out = (
                    target.wounds,
                    isinstance(target, Character) and not target.is_up_with(0),
                )
                for entry, soak in soaks.values():  # Of an earlier hit of its burst.
                    if soak.hit < number < entry and soak.target == hit.target:
                        blow = view.state_before(entry + 1).sheet(hit.target).blow
                        before = blow.hit_of(number).before if blow.hit_of(number) else before
                down = before < limit <= before + wounds and not was_out
                if revision and revision.kept:  # The ruling may have left the target unhurt.
                    down &= view.state_before(counts.number + 1).sheet(hit.target).wounds >= limit
            yield number, hit.character, min(wounds, 4), down


def hit_of(outcome):
    """The outcomes of a random table's own move are named for where they start."""
    return {"from-none": "miss"}.get(outcome, "full") if outcome.startswith("from-") else outcome


def assert_missions_agree(record, histories, fights):
    id, expected = record["id"], {}
    for mission in histories:
        withdrawal = next(
            (w["entry"] for w in mission["withdrawals"] if w["character"] == id), None
        )
        turn = next((turn for turn in mission["turns"] if turn["character"] == id), {})
        if withdrawal or id in mission["heroes"]:
            told = {name: mission[name] for name in ("entry", "title", "status", "verdict")}
            part = {"turn": turn.get("entry"), "outcome": turn.get("outcome")}
            expected[mission["id"]] = told | part | {"withdrawal": withdrawal}
    for fight in fights:
        moves = Counter(
            hit_of(move["outcome"]) for move in fight["moves"] if move["character"] == id
        )
        rounds = sum(any(p["fighter"] == id for p in each["order"]) for each in fight["rounds"])
        made = [attack for attack in fight["attacks"] if attack["character"] == id]
        blows = [each for attack in fight["attacks"] for each in (attack, *attack["damage"])]
        met = (each for blow in blows for each in (blow["target"], *blow.get("caught", ())))
        if moves or rounds or made or id in met:
            told = {name: fight[name] for name in ("entry", "title", "status")}
            expected[fight["id"]] = told | {
                "moves": dict(moves),
                "rounds": rounds,
                "attacks": len(made),
            }
    assert sorted(row["id"] for row in record["missions"]) == sorted(expected)
    for row in record["missions"]:
        assert row == row | expected[row["id"]]


def assert_wounds_agree(record, total, view):
    id, rows = record["id"], record["wounds"]
    assert sum(row["wounds"] for row in rows if row["cause"] == "hit") == total["wounds"]
    for row in rows:
        if row["cause"] == "adjustment":
            state = view.state_before(row["entry"]).copy()
            before = state.characters[id].wounds
            as_read(view, view.entry(row["entry"])).fold(state)
            assert row["wounds"] == state.characters[id].wounds - before
    lasting = {i.name for i in view.state.characters[id].injuries if i.kind == "lasting"}
    assert lasting <= {row["injury"] for row in rows}


def assert_ends_as_the_sheet(record, sheet):
    assert Counter(a["medal"] for a in record["awards"] if a["medal"]) == Counter(sheet["medals"])
    held = [(p["unit"] or p["vehicle"], p["seat"]) for p in record["postings"] if not p["until"]]
    posts = [(sheet["unit"], None), (sheet["vehicle"], sheet["seat"])]
    assert Counter(held) == Counter(post for post in posts if post[0])
    last = record["fate"][-1]["fate"] if record["fate"] else "returned"
    serving = sheet["status"] in ("fit", "wounded", "incapacitated")
    assert last == ("returned" if serving else sheet["status"])
