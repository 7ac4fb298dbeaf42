"""Getting out of danger."""

from domain.moves.declaration import Move


class Escape(Move):
    name = "escape"
    spellings = ("Спасаться", "מילוט")
    place = 30
    stat = "agile"

    label = "Get out of danger."
    told = {
        "full": "{name} gets clear of the danger ({score})",
        "partial": "{name} runs from one danger into another ({score})",
        "miss": "{name} cannot get away ({score})",
    }
    owed = {"partial": "The GM tells the new danger, or has the player do so."}
