"""The book of a campaign and the recap of a night: all their words, for a page or for Markdown.

Each part is made as it is asked for, so a book of any length takes the memory of a chapter.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from datetime import UTC, tzinfo
from functools import cached_property
from typing import NamedTuple

from domain.combat.recovery import is_bleeding
from domain.housekeeping.closing import CampaignClosed
from domain.model.sheets import Character
from domain.model.state import State
from projections.awards import Award, award_title, roll_of_honour
from projections.base.days import day_of, reported_day
from projections.base.reading import Reading, is_struck
from projections.base.translator import Plural, Translator
from projections.base.wording import as_read
from projections.indexes import nights
from projections.indexes.index import bearing
from projections.indexes.openings import Opening
from projections.log import occasions
from projections.log.chronology import Dates
from projections.roster.fates import fatal_hit, fate_entry
from projections.story import game_nights
from projections.story.chapters import Chapter, Outline
from projections.story.game_nights import GameNight
from projections.story.passages import CrossReference, Narrator, Passage
from projections.text.summaries import summary

_WOUNDED = Plural("{name} has a wound.", "{name} has {n} wounds.")


class Section(NamedTuple):
    kind: str
    opening: int
    id: str | None  # That of its mission or firefight.
    heading: str
    passages: Iterable[Passage]
    dateline: str = ""  # Only what is reported has one.


class NightOfTheBook(NamedTuple):
    """A game night, or what was played elsewhere before one."""

    night: int
    heading: str
    dateline: str
    sections: Iterable[Section]
    reported: bool = False

    @property
    def anchor(self) -> str:
        return f"{'before' if self.reported else 'night'}-{self.night}"


class Line(NamedTuple):
    text: str
    marks: Iterable[CrossReference] = ()


class Appendix(NamedTuple):
    """What follows the story: a heading, and groups of lines that may each have a name."""

    id: str
    heading: str
    groups: list[tuple[str | None, list[Line]]]


class Author:
    def __init__(
        self, r: Reading, translator: Translator, zone: tzinfo = UTC, first: int = 1
    ) -> None:
        self.r, self.translator, self.outline = r, translator, Outline(r)
        self.zone = zone  # The reader's, whose days are printed.
        self._narrator = Narrator(self.outline, translator, first)

    def title(self, opening: int) -> str:
        return self._opened(opening).title

    def _opened(self, opening: int) -> Opening:
        opened = occasions.occasion(self.r, opening)
        assert opened
        return opened

    def section(self, chapter: Chapter) -> Section:
        kind, opening, passages = chapter.kind, chapter.opening, self._narrator.passages(chapter)
        say, dates = self.translator.say, self.outline.chronology.dates.get(opening)
        dateline = reported_dateline(dates, self.translator) if dates else ""
        if kind == "between":
            has_missions = self.r.state.rulebook.uses("missions")
            between = say("Between missions") if has_missions else say("In the field")
            heading = say("An award") if dates else between
            return Section(kind, opening, None, heading, passages, dateline)
        opened = self._opened(opening)
        return Section(kind, opening, opened.id, opened.title, passages, dateline)

    def elsewhere(self, night: int, sections: Iterable[Section]) -> NightOfTheBook:
        """The part for what is reported, before that night."""
        say = self.translator.say
        heading = say("Played elsewhere") if night else say("Before the log")
        dateline = say("As it was reported. No dice stand behind it.")
        return NightOfTheBook(night, heading, dateline, sections, reported=True)

    def part(self, night: GameNight, sections: Iterable[Section]) -> NightOfTheBook:
        say = self.translator.say
        day = day_of(night["time"], self.zone, self.translator.code)
        dateline = say("Played on {day}", day=day)
        if date := night["date_in_game"]:
            dateline = say("{date} · played on {day}", date=date, day=day)
        return NightOfTheBook(
            night["night"], game_nights.heading(night, self.translator), dateline, sections
        )

    def hero(self, hero: Character) -> str:
        rank = self.translator.term(hero.rank)
        return self.translator.say("{rank} {name}", rank=rank, name=hero.name)


class Book(Author):
    """A mission or firefight is told whole on the night that it began."""

    def contents(self) -> Iterator[NightOfTheBook]:
        def headings(openings: Iterable[int]) -> list[Section]:
            return [Section("", number, None, self.title(number), ()) for number in openings]

        reports = self.outline.chronology.missions
        for night, number, elsewhere in self._nights():
            if night:
                begun = occasions.standing(self.r, after=night["first"] - 1, last=night["last"])
                played = [
                    Section("", o.entry, None, o.title, ()) for o in begun if o.entry not in reports
                ]
                yield self.part(night, played)
            else:
                yield self.elsewhere(
                    number, headings(c.opening for c in elsewhere if c.opening in reports)
                )

    def parts(self) -> Iterator[NightOfTheBook]:
        for night, number, elsewhere in self._nights():
            if night:
                chapters = self.outline.begun(night["first"], night["last"])
                yield self.part(night, map(self.section, chapters))
            else:
                yield self.elsewhere(number, map(self.section, elsewhere))

    @cached_property
    def epilogue(self) -> str | None:
        return last_epilogue(self.r) if self.r.state.closed else None

    @cached_property
    def _starts(self) -> list[int]:
        return nights.starts(self.r)

    def _nights(self) -> Iterator[tuple[GameNight | None, int, list[Chapter]]]:
        """Each night that has anything to tell; or with None, what is reported between two."""
        if before := self.outline.reported(0, 0):
            yield None, 0, before
        for night in game_nights.described(self.r, self._starts, range(len(self._starts))):
            if night["night"] or any(self.outline.begun(night["first"], night["last"])):
                yield night, night["night"], []
            if since := self.outline.reported(night["first"], night["last"]):
                yield None, night["night"] + 1, since

    @cached_property
    def listings(self) -> list[Appendix]:
        say, heroes = self.translator.say, self.r.state.party.values()
        roll, _ = roll_of_honour(self.r)
        honoured = [(self.hero(hero), list(map(self._award, held))) for hero, _, held in roll]
        dead = [self._fate(hero, self.hero(hero)) for hero in heroes if hero.fate == "dead"]
        absent = [self._fate(hero, self._status(hero)) for hero in heroes if hero.absent]
        fallen = [(None, dead), *self._dead_extras(), (say("Not accounted for"), absent)]
        return [
            Appendix("honours", say("Roll of honour"), list(honoured)),
            Appendix("fallen", say("The fallen"), [group for group in fallen if group[1]]),
        ]

    def _award(self, award: Award) -> Line:
        """The citation stands in the story, with the deed."""
        say = self.translator.say
        text = award_title(award["medal"], award["rank"], self.translator)
        if award["basis"] == "carried_over":
            text = say("{award}, from before the log", award=text)
        return self._placed(text, award["entry"])

    def _fate(self, hero: Character, text: str) -> Line:
        number = fate_entry(self.r, hero.id)
        if hero.fate == "dead" and not (number and self.outline.home(number)):
            number = self._falls.get(hero.id, number)
        if not number:
            return Line(text)
        if hero.fate != "dead" or not (hit := fatal_hit(self.r, hero.id, number)):
            return self._placed(text, number)
        gaps = hit.gaps(self.r, self.translator)
        text = self.translator.say("{name}, killed by {killer} ({weapon})", name=text, **gaps)
        return self._placed(text, number, cause=hit.entry)

    @cached_property
    def _falls(self) -> dict[str, int]:
        return self.outline.chronology.falls()

    def _placed(self, text: str, number: int, cause: int | None = None) -> Line:
        """With where in the book to read of it."""
        say = self.translator.say
        if home := self.outline.home(cause or number):
            text = say("{what}, in “{title}”", what=text, title=self.title(home))
        if number in self.outline.chronology.places:
            text = say("{what}, as reported", what=text)
        elif night := bisect_right(self._starts, number) - 1:
            text = say("{what}, game night {night}", what=text, night=night)
        return Line(text, [CrossReference(say("#{number}", number=number), number)])

    def _dead_extras(self) -> Iterator[tuple[str, list[Line]]]:
        for unit in self.r.state.units.values():
            if unit.side == "allied":
                lines = [Line(name) for name in unit.names("dead")]
                if n := unit.unnamed.get("dead"):
                    count = self.translator.count
                    lines.append(Line(count("{n} unnamed Extra", "{n} unnamed Extras", n)))
                yield unit.name, lines

    def _status(self, hero: Character) -> str:
        status = self.translator.term(hero.status)
        return self.translator.say("{name}: {status}", name=self.hero(hero), status=status)


class Recap(Author):
    """What was played on one night, as it now stands."""

    def __init__(self, r: Reading, translator: Translator, night: int, zone: tzinfo = UTC) -> None:
        self.night = game_nights.game_night(r, night)
        super().__init__(r, translator, zone, self.night["first"])

    def parts(self) -> Iterator[NightOfTheBook]:
        chapters = self.outline.played(self.night["first"], self.night["last"])
        yield self.part(self.night, map(self.section, chapters))

    @cached_property
    def listings(self) -> list[Appendix]:
        say, state = self.translator.say, self.r.state_before(self.night["last"] + 1)
        found = (
            ("rulings", say("Rulings on earlier nights"), list(self._late_rulings())),
            ("standing", say("As the night ended"), list(self._loose_ends(state))),
        )
        return [Appendix(id, heading, [(None, lines)]) for id, heading, lines in found if lines]

    def _late_rulings(self) -> Iterator[Line]:
        r, first, last = self.r, self.night["first"], self.night["last"]
        for number in bearing(r, ("kind", "ruling"), after=first, last=last):
            if not is_struck(r, number) and r.docket.rulings[number].entry < first:
                told = summary(r, as_read(r, r.entry(number)).events, self.translator)
                yield Line(
                    told, [CrossReference(self.translator.say("#{number}", number=number), number)]
                )

    def _loose_ends(self, state: State) -> Iterator[Line]:
        say, term = self.translator.say, self.translator.term
        fight = [state.engagement.born] if state.engagement else []
        for opening in [mission.born for mission in state.missions.values()] + fight:
            yield Line(say("“{title}” is not over.", title=self.title(opening)))
        party = state.party
        for hero in party.values():
            if is_bleeding(hero) and not hero.fate:
                yield Line(say("{name} is bleeding out.", name=hero.name))
            elif hero.status == "wounded":
                yield Line(_WOUNDED(self.translator, hero.wounds, name=hero.name))
            elif hero.absent or hero.status == "incapacitated":
                yield Line(say("{name}: {status}", name=hero.name, status=term(hero.status)))
        for hero in (party[deed.character] for deed in state.party_deeds.values()):
            yield Line(say("{name} has earned a medal or a promotion", name=hero.name))


def last_epilogue(r: Reading) -> str | None:
    """That of the latest closing, even if the campaign has been reopened since."""
    for number, closing in r.landmarks(CampaignClosed)[-1:]:
        return r.docket.words(number, r.head).get("epilogue", closing.epilogue)
    return None


def reported_dateline(dates: Dates, translator: Translator) -> str:
    say, (played_on, date) = translator.say, dates
    day = played_on and reported_day(played_on, translator.code)
    if day and date:
        return say("Reported · {date} · played on {day}", date=date, day=day)
    if day:
        return say("Reported · played on {day}", day=day)
    return say("Reported · {date}", date=date) if date else say("Reported")
