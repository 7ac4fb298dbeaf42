"""Mending the words of an entry. Nothing follows from words, so nothing falls."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import Field, TypeAdapter, ValidationError, model_validator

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
    award: Annotated[int, Field(strict=True, ge=1, le=10_000)] | None = None
    """For a citation in a past mission that has several awards: which of them, from 1."""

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


def correctable_words(events: Sequence[Event], part: int = 0) -> dict[Worded, str | None]:
    """The entry's own texts, or those of the part at that place."""
    if part:
        return events[part].worded()
    whole = (event for event in own(events) if not event.is_a_part)
    texts = {field: text for event in whole for field, text in event.worded().items()}
    lead = events[0]
    # The story has no place for dice that were thrown for nobody and told nothing.
    if takes_story_told(type(lead)) and (type(lead) is not DiceRolled or lead.character):
        texts.setdefault("story", None)
    return {field: text for field, text in texts.items() if text or field not in _ONLY_IF_GIVEN}


def parts_of(events: Sequence[Event]) -> list[int]:
    return [place for place, event in enumerate(own(events)) if event.is_a_part]


def _part_meant(command: Correct, events: Sequence[Event]) -> int:
    parts = [place for place in parts_of(events) if command.field in events[place].words]
    if command.award is None and len(parts) <= 1:
        return parts[0] if parts else 0
    if command.award not in parts:
        raise Invalid(
            "no-such-text",
            "Awards with such a text in this entry: {number}. Say which is meant, with `award`.",
            number=len(parts),
        ).about("award")
    return command.award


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
    texts = correctable_words(version.events, part := _part_meant(command, version.events))
    if not texts:
        raise Invalid("no-such-text", "Entry #{number} has no words to correct.", number=number)
    if command.field not in texts:
        raise Invalid(
            "no-such-text",
            "Entry #{number} has no such text. Choose from: {fields}.",
            number=number,
            fields=Listed(texts),
        ).about("field")
    if command.text == (texts | past.docket.words(number, past.head, part))[command.field]:
        raise Conflict("no-change", "Those are the words that it has. Change them first.")
    table.follow(number, "subject")
    return [WordsCorrected(entry=number, field=command.field, text=command.text, part=part)]
