"""A small company and its patrols, played over HTTP with loaded dice, for the tests of rulings."""

FUMBLE = {"trait": [1], "wild": [1]}
LOW = {"trait": [2], "wild": [1]}
FAIR = {"trait": [5], "wild": [1]}
HIGH = {"trait": [6, 4], "wild": [1]}  # 10: a raise, or a bare success on a Two.


def plus(value):
    return [{"value": value, "reason": "the ground"}]


class Company:
    """Ada and Bo, on foot. Each command gives the number of its entry."""

    def __init__(self, table):
        self.table = table
        traits = {"shooting": "d6", "notice": "d6", "driving": "d8", "healing": "d6"}
        self.ada, self.bo = (self.do("/characters", name=n, traits=traits) for n in ("Ada", "Bo"))

    def do(self, path, /, **body):
        return self.table.post(path, **body)["number"]

    def sheet(self, hero="ada"):
        return self.table.get(f"/characters/{hero}")

    def wounds(self, hero="ada"):
        return self.sheet(hero)["wounds"]

    def sheets(self, **params):
        return [self.table.items(f"/{k}", **params) for k in ("characters", "vehicles", "units")]

    def entry(self, number):
        return self.table.get(f"/entries/{number}")

    def status(self, number):
        return self.entry(number)["status"]

    def mission(self):
        return self.table.get("/missions/patrol")

    def hit(self, wounds, target="ada", **body):
        return self.do("/hits", target=target, wounds=wounds, reason="A sniper", **body)

    def adjust(self, track, target="ada", **body):
        return self.do("/adjustments", target=target, track=track, reason="So it was", **body)

    def note(self, **body):
        return self.do("/notes", text="Sand.", **body)

    def roll(self, dice=None, character="ada", **body):
        return self.do("/rolls", character=character, trait="shooting", dice=dice or {}, **body)

    def reroll(self, number, dice):
        return self.do(f"/entries/{number}/reroll", dice=dice)

    def soak(self, number, dice):
        return self.do(f"/entries/{number}/soak", dice=dice)

    def brief(self, heroes, id="patrol", **body):
        return self.do("/missions", id=id, title="Patrol", heroes=list(heroes), **body)

    def set_out(self, id="patrol", **hands):
        """Brief, deal and assign. Gives the three entries."""
        extras = ["escort"] if "extras" in hands else []
        return (
            self.brief([holder for holder in hands if holder != "extras"], id, extras=extras),
            self.do(f"/missions/{id}/deal", cards=list(hands.values())),
            self.do(f"/missions/{id}/assignment", cards=hands),
        )

    def turn(self, dice=None, character="ada", mission="patrol", **body):
        body = {"character": character, "trait": "shooting", "dice": dice or {}, **body}
        return self.do(f"/missions/{mission}/rolls", force=True, **body)

    def conclude(self, **body):
        return self.do("/missions/patrol/conclusion", **body)

    def withdraw(self, hero):
        return self.do("/missions/patrol/withdrawals", character=hero, reason="Fever")

    def decorate(self):
        return self.do("/awards", character="ada", medal="Military Medal", mission="patrol")

    def rule(self, number, ruling="undo", **body):
        return self.table.rule(number, ruling, **body)["number"]

    def refusal(self, status, number, ruling="undo", **body):
        """The refusal of a ruling, with its code as `problem`."""
        path, body = f"/entries/{number}/rulings", {"ruling": ruling, "reason": "So.", **body}
        refusal = self.table.refused(status, path, **body)
        return refusal | {"problem": refusal["type"].rpartition(":")[2]}

    def fell(self, number, ruling="undo", **body):
        """What falls, by code: named alike by the preview, the refusal and the cascade."""
        foretold = self.table.preview(number, ruling, **body)["falls"]
        assert self.refusal(409, number, ruling, **body)["falls"] == foretold
        made = self.table.rule(number, ruling, cascade=True, **body)
        assert made["falls"] == foretold
        assert {self.status(entry) for entry in foretold} == {"struck"}
        return {fall["entry"]: fall["code"] for fall in made["fallen"]}

    def affected(self, number, ruling="undo", **body):
        """What is affected, by code: named alike by the preview and the ruling."""
        foretold = self.table.preview(number, ruling, **body)["affected"]
        assert self.table.rule(number, ruling, **body)["affected"] == foretold
        assert all(finding["reason"] for finding in foretold)
        return {finding["entry"]: finding["code"] for finding in foretold}
