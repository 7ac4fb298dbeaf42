"""What a fight costs, against a plain roll."""

from collections.abc import Iterator

from benchmarks.bench import Bench
from benchmarks.client import Answer, Client
from benchmarks.commands import command
from benchmarks.play import HEROES, OFFICERS
from benchmarks.ratios import Ratio, medians


def combat(bench: Bench) -> Iterator[Ratio]:
    """All the heroes fight, and each attacks in turn."""
    served = bench.wardiary(bench.large)
    served.gm.post("/engagements", id="timed", title="The timed fight")

    def deal() -> Answer:
        return served.gm.post("/engagements/timed/rounds", fighters=HEROES)

    def in_turn() -> Iterator[str]:
        while True:
            yield from (place["fighter"] for place in deal().json()["order"])

    turns = in_turn()

    def attacked() -> Answer:
        return served.player.post("/attacks", character=next(turns), target=OFFICERS[0])

    def attack() -> float:
        return attacked().seconds

    roll = command(served.player)
    yield Ratio("Attack / plain roll", *medians(attack, roll, bench.rounds), 1.5)
    _give_five_bonuses(served.gm)
    lines = attacked().json()["roll"]["modifiers"]
    assert sum(line["value"] == 1 for line in lines) == 5, lines
    yield Ratio("Attack with five bonuses / plain roll", *medians(attack, roll, bench.rounds), 1.5)
    times = medians(lambda: deal().seconds, roll, bench.rounds)
    yield Ratio(f"Round of {len(HEROES)} fighters / plain roll", *times, 3)


def _give_five_bonuses(gm: Client) -> None:
    """From a weapon, a sheet, an edge, a condition, and a condition of the target's."""
    helps, exposes = ([{"to": to, "value": 1}] for to in ("attacks", "attacks_against"))
    conditions = [{"name": "Braced", "bonuses": helps}, {"name": "Marked", "bonuses": exposes}]
    gm.post("/rulebook", edges=[{"name": "Sniper", "bonuses": helps}], conditions=conditions)
    gm.post(f"/characters/{OFFICERS[0]}/changes", conditions=["marked"])
    rifle = {"name": "Rifle", "trait": "shooting", "damage": "2d8", "to_hit": 1}
    for id in HEROES:
        given = {"edges": ["Sniper"], "conditions": ["braced"], "weapons": [rifle]}
        gm.post(f"/characters/{id}/changes", bonuses=helps, **given)
