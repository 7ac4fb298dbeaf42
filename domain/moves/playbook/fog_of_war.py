"""Finding the way back when cut off."""

from domain.moves.declaration import Move, Option, gains


class FogOfWar(Move):
    name = "fog_of_war"
    spellings = ("Туман войны", "ערפל קרב")
    place = 100
    stat = "smart"
    lasting_conditions = ("exhausted",)

    label = "Cut off, find the way back to your own side."
    told = {
        "full": "{name} finds the way back to friends ({score})",
        "partial": "{name} finds the way back, at a cost ({score})",
        "miss": "{name} stays lost in the fog of war ({score})",
    }

    picks = {"partial": 1}
    options = {
        "tail": Option(
            label="You are followed, and do not know it.",
            told="{name} is followed back, and does not know it",
            owed="The GM decides who has followed, and when they show themselves.",
        ),
        "lost_item": Option(
            label="The GM says what you lost.",
            told="{name} loses something on the way back",
            owed="The GM says what was lost.",
        ),
        "exhausted": Option(
            label="−1 on all rolls until the GM lifts it.",
            told="{name} comes back exhausted, at -1 on all rolls",
            effect=gains("exhausted"),
        ),
    }
