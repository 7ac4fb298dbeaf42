"""Any dangerous action that no other move covers."""

from domain.moves.declaration import Move


class Act(Move):
    name = "act"
    spellings = ("Базовое действие", "פעולה")
    place = 10

    label = "Do something dangerous."
    told = {
        "full": "{name} takes the risk and pulls it off ({score})",
        "partial": "{name} gets it done, but not for free ({score})",
        "miss": "{name} takes the risk and it goes wrong ({score})",
    }
    owed = {"partial": "The GM names the price, or offers a hard choice."}
