"""Mending the words of an entry. Nothing follows from words, so nothing falls."""

from collections.abc import Sequence
from typing import Self

from pydantic import TypeAdapter, ValidationError, model_validator

from domain.base.inputs import Command, Line, Name, Text
from domain.base.refusals import Conflict, Forbidden, Invalid, Listed
from domain.engine.context import Table, order
from domain.engine.events import Event, Worded
from domain.engine.revisions import WordsCorrected, own
from domain.engine.stories import takes_story_told
from domain.rolls.expressions import DiceRolled

# As each is held when first written. The others are prose.
ONE_LINE: dict[Worded, TypeAdapter[str]] = {
    "title": TypeAdapter(Line),
    "date_in_game": TypeAdapter(Name),
}
_ONLY_IF_GIVEN = ("reason", "question")  # The others can be added where they were left out.


class Correct(Command):
    field: Worded
    """One of the entry's own texts."""
    text: Text

    @model_validator(mode="after")
    def _as_first_written(self) -> Self:
        try:
            if shape := ONE_LINE.get(self.field):
                self.text = shape.validate_python(self.text)
        except ValidationError:
            raise ValueError(
                "keep `text` to one line: 300 characters at most, or 100 for a date"
            ) from None
        return self


def correctable_words(events: Sequence[Event]) -> dict[Worded, str | None]:
    texts = {field: text for event in own(events) for field, text in event.worded().items()}
    lead = events[0]
    # The story has no place for dice that were thrown for nobody and told nothing.
    if takes_story_told(type(lead)) and (type(lead) is not DiceRolled or lead.character):
        texts.setdefault("story", None)
    return {field: text for field, text in texts.items() if text or field not in _ONLY_IF_GIVEN}


@order("correction", "player", when_closed=True)
def correct(table: Table, command: Correct, number: int) -> list[Event]:
    version, past = table.standing(number), table.past
    if not table.actor.may_correct(past.entry(number).header["member"]):
        raise Forbidden(
            "forbidden", "Only the GM, or whoever wrote an entry, corrects its words. Ask the GM."
        )
    if isinstance(lead := version.events[0], WordsCorrected):
        raise Invalid(
            "no-such-text",
            "Entry #{number} is itself a correction. Correct #{subject} again.",
            number=number,
            subject=lead.entry,
        )
    texts = correctable_words(version.events)
    if not texts:
        raise Invalid("no-such-text", "Entry #{number} has no words to correct.", number=number)
    if command.field not in texts:
        raise Invalid(
            "no-such-text",
            "Entry #{number} has no such text. Choose from: {fields}.",
            number=number,
            fields=Listed(texts),
        ).about("field")
    if command.text == (texts | past.docket.words(number, past.head))[command.field]:
        raise Conflict("no-change", "Those are the words that it has. Change them first.")
    table.follow(number, "subject")
    return [WordsCorrected(entry=number, field=command.field, text=command.text)]
