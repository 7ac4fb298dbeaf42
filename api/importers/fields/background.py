"""A hero's biography, hindrances and gear. No rule reads them, so no fault in them costs a hero."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from api.importers.files.documents import at, has_value, name_of, number_in
from api.importers.files.parts import Part
from domain.base.refusals import Invalid
from domain.base.text import excerpt
from domain.roster.backgrounds import Background
from domain.roster.changes import distinct

FIELDS = tuple(Background.model_fields)
_LONGEST_TEXT, _LONGEST_ITEM, _MOST_ITEMS = 10_000, 100, 200
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")
_BREAKS = re.compile("[\t\n\r\x80-\x9f\u2028\u2029]+")


class Ability(NamedTuple):
    """A special ability or a power, which is kept as a paragraph of the biography."""

    name: str
    text: str
    cost: object = None  # In power points.
    details: Sequence[object] = ()

    def heading(self) -> str:
        said = [f"{self.cost} PP" if has_value(self.cost) else None, *self.details]
        details = "; ".join(each.strip() for each in said if isinstance(each, str) and each.strip())
        return f"{self.name} ({details})" if details else self.name


def names_in(items: Iterable[Part]) -> list[str]:
    """The names of things in another program's JSON. A thing with no name is unused."""
    return [name for item in items if (name := _name(item))]


def counted(items: Iterable[tuple[Part, Part]]) -> list[str]:
    """The names of things, each with its quantity if it has one: "Grenade ×3"."""
    counts: Counter[str] = Counter()
    for item, holder in items:
        name, quantity = _name(item), number_in(at(holder.value, "quantity"))
        if quantity is not None:
            holder["quantity"].take()
        if quantity is not None and quantity < 1:
            item.pass_over(name)
        elif name:
            counts[name] += int(quantity or 1)
    return [f"{name} ×{count}" if count > 1 else name for name, count in counts.items()]


def _name(item: Part) -> str:
    if name := name_of(item.value):
        item["name"].take()
    else:
        item.pass_over()
    return name


def fit(fields: dict[str, Any], warnings: list[Invalid]) -> None:
    """Cut a hero's background down to what a sheet holds, and warn of what is lost."""
    if abilities := [each for each in fields.pop("abilities", ()) if each.name]:
        _add_to_biography(abilities, fields, warnings)
    for field in filter(fields.__contains__, FIELDS):
        given: str | list[str] = fields[field]
        whole: str | list[str]
        if isinstance(given, str):
            whole = _CONTROLS.sub(" ", given).strip()
            fields[field] = _cut(whole, _LONGEST_TEXT)
        else:
            whole = list(distinct(filter(None, map(_one_line, given))))
            fields[field] = [_cut(item, _LONGEST_ITEM) for item in whole[:_MOST_ITEMS]]
        if fields[field] != whole:
            warnings.append(_too_long(excerpt(fields["name"]), field))


def _add_to_biography(
    abilities: list[Ability], fields: dict[str, Any], warnings: list[Invalid]
) -> None:
    """Where they do not all fit, the longest descriptions are cut, so that every name is kept."""
    story = fields.get("biography", "").strip()
    told = list(dict.fromkeys((each.heading(), each.text.strip()) for each in abilities))
    room = _LONGEST_TEXT - len(story) - sum(len(f"\n\n{heading}: ") for heading, _ in told)
    lengths = sorted(len(text) for _, text in told)
    for place, length in enumerate(lengths):
        if length > (share := max(room // (len(lengths) - place), 1)):
            break
        room -= length
    paragraphs = (": ".join(filter(None, (heading, _cut(text, share)))) for heading, text in told)
    fields["biography"] = "\n\n".join(filter(None, (story, *paragraphs)))
    if lengths[-1] > share and len(fields["biography"]) <= _LONGEST_TEXT:
        warnings.append(_too_long(excerpt(fields["name"]), "biography"))


def as_item(text: str) -> str:
    """A name, as a list on a sheet can hold it."""
    return _cut(_one_line(text), _LONGEST_ITEM)


def _one_line(text: str) -> str:
    return unicodedata.normalize("NFC", _BREAKS.sub(" ", _CONTROLS.sub(" ", text))).strip()


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _too_long(name: str, field: str) -> Invalid:
    if field == "biography":
        return Invalid(
            "bad-roster",
            "{name}: the biography is cut to {most} characters.",
            name=name,
            most=_LONGEST_TEXT,
        )
    return Invalid(
        "bad-roster",
        "{name}: `{field}` is cut to fit a list of {most} items, of {longest} characters each.",
        name=name,
        field=field,
        most=_MOST_ITEMS,
        longest=_LONGEST_ITEM,
    )
