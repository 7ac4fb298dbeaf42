"""A refusal for someone at a form, who knows labels and names, and no fields or ids.

A field's name stays in backticks, where the page's script puts the field's label.
"""

from collections.abc import Mapping

from api.http.wording import Wording
from domain.base.refusals import Refusal
from projections.base.reading import Reading, name_of
from projections.base.translator import Sentence, Translator

_SHEETS = frozenset({"character", "target", "unit", "vehicle"})
_CODES = frozenset({"option", "pool", "track"})
_GONE = Sentence("That is no longer there. Look at the page again.")
_UNSEEN_FALLS = Sentence("Later entries are at stake: {entries}. Look at the preview, and confirm.")

# By the sentence that a program gets.
FOR_PLAYERS = {
    "`{field}` is missing. Add it.": Sentence("Fill in `{field}`."),
    "Correct the request: {fault}.": Sentence("Correct the form: {fault}."),
    "give either `character` and `trait`, or `expression`": Sentence("choose a `trait`"),
    "give either `by`, other than 0, or `to`": Sentence("give a change other than 0"),
    "`spent` is for a mission with `resupply: false`.": Sentence(
        "Spending is only for a party that is not resupplied. Untick `resupply`, or empty it."
    ),
    "The patient names the lasting injury: give it as `injury`.": Sentence(
        "The patient names the lasting injury. Fill in `injury`."
    ),
    '"{text}" is neither on the sheet nor a standard trait. Did you mean {near}? '
    "To roll it as it is, at d4−2, send `unskilled: true`.": Sentence(
        '"{text}" is neither on the sheet nor a standard trait. Did you mean {near}? '
        "To roll it as it is, at d4−2, tick `unskilled`."
    ),
    '"{text}" is neither on the sheet nor a standard trait. '
    "To roll it as it is, at d4−2, send `unskilled: true`.": Sentence(
        '"{text}" is neither on the sheet nor a standard trait. '
        "To roll it as it is, at d4−2, tick `unskilled`."
    ),
    "These later entries would fall: {entries}. Rule with cascade to strike them too.": (
        _UNSEEN_FALLS
    ),
    "With new dice these later entries could fall: {entries}. Rule with cascade to allow that.": (
        _UNSEEN_FALLS
    ),
    "That count touches Extras of {name} who have names: {names}. Say who, with `fates`.": Sentence(
        "That count touches Extras of {name} who have names: {names}. Say who, under “What "
        "became of a named Extra” on the unit's sheet."
    ),
    "Every living Extra of {name} has a name, and this would add one who has none. "
    "Say who is meant, with `fates`, or have the GM force it.": Sentence(
        "Every living Extra of {name} has a name, and this would add one who has none. Say who is "
        "meant, under “What became of a named Extra” on the unit's sheet."
    ),
    "Send your token as `Authorization: Bearer TOKEN`.": Sentence(
        "This browser is signed out. Open your link again."
    ),
    "The mission {id} is not open. Brief a new one, or undo what closed it.": Sentence(
        "That mission is no longer open."
    ),
    "The engagement {id} is not open.": Sentence("That engagement is no longer open."),
    "This campaign has no {id} of that kind. Check the id.": Sentence(
        "This campaign has no such thing. It may have been undone."
    ),
    "give exactly one of `medal`, `promotion: true` and `rank`": Sentence(
        "choose either a medal or a rank"
    ),
    "There is no mission {id}. Check the id.": _GONE,
    "This campaign has no such member. Check the id.": _GONE,
}


class PageWording(Wording):
    def __init__(self, translator: Translator, r: Reading | None) -> None:
        super().__init__(translator)
        self._r = r

    def template(self, refusal: Refusal) -> str:
        plainer = FOR_PLAYERS.get(refusal.template)
        return plainer.template if plainer else refusal.template

    def facts(self, refusal: Refusal) -> Mapping[str, object]:
        """With the field at fault, or failing that what was typed in it."""
        pool = refusal.values.get("pool")
        field = refusal.field or (pool and f"dice.{pool}") or ""
        slip = {"field": field, "typed": refusal.values.get("text"), "detail": refusal}
        return {"errors": [slip]} | refusal.facts

    def name(self, name: str, of: str) -> str:
        if of in _SHEETS and self._r:
            return name_of(self._r, name)
        return self.term(name) if of in _CODES else super().name(name, of)
