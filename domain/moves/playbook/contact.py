"""Meeting the enemy, as a fight begins."""

from domain.base.refusals import Conflict
from domain.model.values import Reason
from domain.moves.declaration import Factor, Move, Option, Scene, gains


class Contact(Move):
    name = "contact"
    spellings = ("Контакт", "מגע")
    place = 90
    stat = "smart"
    fight_conditions = ("initiative", "coordination", "advantage")
    factors = {
        "support": Factor(1, "Support from off the field"),
        "intelligence": Factor(1, "Useful intelligence"),
        "prepared": Factor(1, "A prepared position"),
        "shortages": Factor(-1, "Short of people or resources"),
        "conditions": Factor(-1, "Conditions that spare the enemy"),
        "shaken": Factor(-1, "Afraid, tired or unwilling troops"),
        "shelled": Factor(-1, "Shelled beforehand"),
    }

    label = "The senior hero rolls as the fight begins."
    told = {
        "full": "{name} meets the enemy well prepared ({score})",
        "partial": "{name} meets the enemy with a slim edge ({score})",
        "miss": "{name} meets the enemy on the enemy's terms ({score})",
    }

    picks = {"full": 2, "partial": 1}
    options = {
        "initiative": Option(
            label="Your side acts first.",
            told="{name} seizes the initiative",
            effect=gains("initiative"),
        ),
        "coordination": Option(
            label="Your troops act as one.",
            told="{name} has the troops acting as one",
            effect=gains("coordination"),
        ),
        "advantage": Option(
            label="You have an edge over the enemy.",
            told="{name} gains an advantage over the enemy",
            effect=gains("advantage"),
        ),
    }

    def breach(self, scene: Scene) -> Conflict | None:
        if not (senior := self._outranked_by(scene)):
            return None
        return Conflict(
            "not-senior",
            "The senior hero, {name}, rolls contact. Let them, or have the GM force it.",
            name=scene.state.characters[senior].name,
        )

    def doubt(self, scene: Scene) -> Reason | None:
        return Reason("not_senior", scene.hero.id) if self._outranked_by(scene) else None

    def _outranked_by(self, scene: Scene) -> str | None:
        fit = (hero.id for hero in scene.state.party.values() if hero.can_act)
        seniors = scene.state.seniors((scene.hero.id, *fit))
        return None if scene.hero.id in seniors else seniors[0]
