"""The secrets as the GM sees them. Nothing else that is read is given their content."""

from collections.abc import Callable, Iterator
from typing import Any, NotRequired

from typing_extensions import TypedDict

from domain.engine.revisions import Status
from domain.engine.secrets import Kind, Secret
from domain.engine.stories import story_of
from domain.housekeeping.secrets import reveals
from domain.model.values import Weapon
from domain.roster.arms import WeaponsChanged
from projections.base.paging import Page, last_before, page, position
from projections.base.reading import Reading
from projections.base.translator import Translator
from projections.indexes.index import bearing
from projections.text import throws
from projections.text.summaries import Telling


class SecretShown(TypedDict):
    entry: int
    kind: Kind | None
    """Null, like its content, if the campaign was imported without it, or it is erased."""
    content: dict[str, Any] | None
    """The body of the open command, as it was given."""
    revealed: bool
    revealed_in: int | None
    status: Status
    """That of the seal's entry."""
    time: str
    summary: str | None
    story: str | None
    roll: NotRequired[throws.Roll]
    erased: bool


class Screen:
    """`kept` gives the secret that an entry sealed, if it is here."""

    def __init__(
        self, r: Reading, kept: Callable[[int], Secret | None], translator: Translator
    ) -> None:
        self._r, self._kept, self._translator = r, kept, translator
        self._reveals = reveals(r)

    def secrets(self, limit: int, cursor: str | None) -> Page[SecretShown]:
        numbers = bearing(self._r, ("kind", "secret"), after=position(cursor))
        return page(numbers, limit, self._shown)

    def newest(self, limit: int, cursor: str | None, *, waiting: bool) -> Page[SecretShown]:
        """Either those that can still be revealed, or the others."""
        r = self._r
        numbers = bearing(r, ("kind", "secret"), last=last_before(cursor, r.head), falling=True)
        return page((n for n in numbers if self._waits(n) == waiting), limit, self._shown)

    def weapons(self, number: int) -> list[Weapon]:
        """Those of a sealed sheet, as they were understood and not as they were typed."""
        secret = self._secret(number)
        armed = (e for e in (secret.events() if secret else ()) if isinstance(e, WeaponsChanged))
        return [weapon for event in armed for weapon in event.weapons]

    def _secret(self, number: int) -> Secret | None:
        if self._r.docket.lost_words(number):
            return None
        _, reveal = self._reveals.get(number, (None, None))
        return reveal.secret() if reveal else self._kept(number)

    def _waits(self, number: int) -> bool:
        struck = self._r.docket.status(number, self._r.head) == "struck"
        return not (struck or number in self._reveals or self._r.docket.lost_words(number))

    def _shown(self, numbers: list[int]) -> Iterator[SecretShown]:
        for number, header, _ in self._r.pick(numbers):
            revealed_in, reveal = self._reveals.get(number, (None, None))
            shown = SecretShown(
                entry=number,
                kind=None,
                content=None,
                revealed=bool(reveal),
                revealed_in=revealed_in,
                status=self._r.docket.status(number, self._r.head),
                time=header["time"],
                summary=None,
                story=None,
                erased=bool(self._r.docket.lost_words(number)),
            )
            if secret := self._secret(number):
                self._fill(shown, secret)
            yield shown

    def _fill(self, shown: SecretShown, secret: Secret) -> None:
        content, events = secret.content, secret.events()
        shown["kind"], shown["content"] = content["kind"], content["body"]
        # The later events of a new sheet would name it by its id, which it has not taken yet.
        shown["summary"] = Telling(self._r, events, self._translator).clause(events[0]) + "."
        shown["story"] = story_of(events)
        if roll := throws.roll(self._r, events[0], self._translator):
            shown["roll"] = roll
