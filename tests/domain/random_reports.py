"""What a random GM reports from before the log."""

from domain.housekeeping import corrections
from domain.missions import past
from domain.roster import awards
from tests.domain.random_scene import Plays, propose

REPORTS = Plays()
often = REPORTS.often


def _dates(s):
    days, dates = ["2024-05-01", "2025-01-31", "2999-01-01"], ["3 February 1916", "1915", "Winter"]
    return {"played_on": s.maybe(s.one(days)), "date_in_game": s.maybe(s.one(dates))}


def _award(s, hero):
    reward = s.one([{"medal": "MM"}, {"medal": "MM"}, {"rank": "Corporal"}, {"promotion": True}])
    return {"character": hero, **reward, "citation": s.maybe(s.words())}


def _mission(s):
    heroes = s.some(s.state.party, 1) or s.one(())
    return {
        "title": "Long ago",
        "heroes": heroes,
        "verdict": s.maybe("success"),
        "story": s.maybe(s.words()),
        "fallen": heroes[: s.one([0, 1])],
        "awards": [_award(s, hero) for hero in s.some(heroes)[:3]],
        **_dates(s),
    }


@often(0.6)
def report_mission(s):
    reports = [report.id for _, report in s.view.landmarks(past.MissionReported)]
    instead_of = s.maybe(s.maybe(s.one(reports))) if reports else None
    return propose(past.report_mission, **_mission(s), instead_of=instead_of)


@often(0.2)
def import_past(s):
    missions = [_mission(s) | {"row": row} for row in (2, 3)]
    return propose(past.import_past, format="csv", missions=missions)


@often(0.4)
def report_award(s):
    reports = [report.id for _, report in s.view.landmarks(past.MissionReported)]
    occasion = s.maybe(s.one(reports)) if reports else None
    award = _award(s, s.one(s.state.party))
    return propose(awards.award, **award, **_dates(s), occasion=occasion, reported=True)


@often(0.2)
def correct_a_citation(s):
    version = s.entry(lambda lead: type(lead) is past.MissionReported)
    award = s.one(range(1, len(version.events)))
    return propose(
        corrections.correct, version.number, field="citation", text=s.words(), award=award
    )
