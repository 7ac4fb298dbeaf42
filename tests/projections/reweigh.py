"""What a ruling did, found the slow way: from what the reads say before it and after."""

from domain.engine.revisions import current
from domain.roster.sheet_diff import differences
from projections import awards
from projections.base.translator import ENGLISH
from projections.log import log
from projections.missions import missions

ALL = 100_000


def facts(view):
    found = {}
    for mission in missions.missions(view, ENGLISH, ALL, None)["items"]:
        if not mission["reported"]:  # Such a one is only its entry, which falls or stands.
            found[mission["id"], "verdict", None] = mission["verdict"]
            found[mission["id"], "mission_status", None] = mission["status"]
    for deed in awards.deeds(view, ALL, None)["items"]:
        if not deed["award"]:
            waiting = {"entry": deed["entry"], "mission": deed["mission"]}
            found[deed["character"], "deed", deed["entry"]] = waiting
    for award in awards.awards(view, ALL, None)["items"]:
        if award["status"] != "struck" and award["basis"] != "carried_over":
            given = {field: award[field] for field in ("entry", "medal", "rank")}
            found[award["character"], "award", award["entry"], award["part"]] = given
    return found


def assert_ruling_is_told_whole(before, after, told):
    was, now = facts(before), facts(after)
    changes = [tuple(c.model_dump().values()) for c in differences(before.state, after.state)]
    changes += [(*key[:2], was.get(key), now.get(key)) for key in was | now]
    happened = [change for change in changes if change[2] != change[3]]
    assert sorted((tuple(c.values()) for c in told["changes"]), key=str) == sorted(
        happened, key=str
    )

    subject = told["about"]
    while subject in after.docket.rulings:
        subject = after.docket.rulings[subject].entry
    for entry in before.entries(1, before.head):
        number, old, new = entry.number, current(before, entry), current(after, entry)
        if number not in after.docket.rulings:
            assert (number in told["restored"]) == (new.stands and not old.stands), number
            if number != subject and old.stands:
                assert (number in told["falls"]) <= (not new.stands), number
                assert (new.stands and old.events != new.events) <= (number in told["reworked"])
    if "becomes" in told:
        roll = log.entry(after, subject)["roll"]
        assert told["becomes"] == {"total": roll["total"], "outcome": roll["outcome"]}
