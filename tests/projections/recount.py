"""The totals as a person would count them from the missions' histories."""

from projections import awards, missions, totals
from projections.base.translator import ENGLISH

ALL = 100_000


def of_turns(turns):
    return {
        "turns": len(turns),
        "successes": sum(turn["outcome"] in ("success", "raise") for turn in turns),
        "deeds": sum(turn["deed"] for turn in turns),
    }


def of_casualties(histories):
    fates = [casualty["fate"] for history in histories for casualty in history["casualties"]]
    return {"casualties": len(fates), "killed": fates.count("dead")}


def assert_totals_agree(view):
    histories = missions.missions(view, ENGLISH, ALL, None)["items"]
    given = awards.awards(view, ALL, None)["items"]
    medals = [
        award["mission"] or award["occasion"]
        for award in given
        if award["medal"] and award["status"] != "struck"
    ]
    for row, history in zip(totals.missions(view, ALL, None)["items"], histories, strict=True):
        told = {name: history[name] for name in ("id", "status", "verdict")}
        told |= {"heroes": len(history["heroes"]), "medals": medals.count(history["id"])}
        assert row == row | told | of_turns(history["turns"]) | of_casualties([history])
    for row in totals.characters(view, ALL, None)["items"]:
        went = [history for history in histories if row["id"] in history["heroes"]]
        turns = [
            t for history in histories for t in history["turns"] if t["character"] == row["id"]
        ]
        assert row == row | {"missions": len(went)} | of_turns(turns) | of_casualties(went)
