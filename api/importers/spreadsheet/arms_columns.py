"""A table's columns for the side, weapons, armour, Parry, Toughness and bonuses.

They are read from what the other columns leave, and no fault in them refuses a row. The Hebrew and
Russian words are model-made.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import zip_longest
from typing import Any

from api.importers.fields import arms, arms_cells, bonus_cells, cells
from api.importers.fields.figures import not_applied
from api.importers.fields.words import in_every_language
from api.importers.files.grid import Row, in_cell, letters
from api.importers.reading import RosterFile
from api.importers.spreadsheet.columns import is_damage
from domain.base.refusals import Invalid
from domain.base.text import Vocabulary, excerpt, plain
from domain.model.limits import MOST_WEAPONS
from domain.model.sheets import Side

_HEADINGS = Vocabulary(
    {
        "side": ("צד", "Сторона"),
        "parry": ("הגנה", "הדיפה", "Защита", "Парирование"),
        "toughness": ("עמידות", "קשיחות", "Стойкость"),
        "armor": ("armour", "שריון", "Броня", "Доспех", "Доспехи"),
        "weapons": (
            *("weapon", "melee weapon", "melee weapons", "ranged weapon", "ranged weapons"),
            *("sidearm", "נשק", "נשקים", "כלי נשק", "Оружие", "Вооружение"),
        ),
        "bonuses": ("תוספים", "בונוסים", "Бонусы"),
        "fixed_parry": (),
        "fixed_toughness": (),
    }
)
# Of figures that change a roll and have no place on a sheet, each with its value for nothing.
_FIGURES = {
    re.compile(r"wild die|дикий кубик|קובי+ה פראית"): ("d6", "6", "к6", "ק6"),
    re.compile(r"fatigue ignored|ignored? fatigue"): ("0", "+0"),
}
_ASIDE = re.compile(r" ?(?:#?\d{1,2}|\([^()]*\))$")  # Weapon 2; Toughness (Armour).
_DETAILS = {
    "AP ": re.compile(arms_cells.AP),
    "RoF ": re.compile(arms_cells.RATE),
    "to hit ": re.compile(arms_cells.TO_HIT),
    "raise die ": re.compile(arms_cells.RAISE_DIE),
}
_LONGEST_HEADING = 100


@cache
def _sides() -> Vocabulary:
    allied = ("ally", "allies", "friend", "friendly", "party", "בעל ברית", "свой", "союзник")
    enemy = ("enemies", "foe", "hostile", "opponent", "אויבים", "враг", "враги")
    return Vocabulary(
        {
            "allied": (*in_every_language("Allied"), *allied),
            "enemy": (*in_every_language("Enemy"), *enemy),
        }
    )


class ArmsColumns:
    """Reads a table's columns for arms and sides. `places` are those columns' places."""

    def __init__(
        self, headings: Mapping[int, str], rows: Sequence[Row], file: RosterFile, side: Side | None
    ) -> None:
        self._headings, self._file, self._side = headings, file, side
        self._single: dict[str, int] = {}
        self._weapons: dict[int, dict[str, int]] = {}  # Each with its Damage, AP and like columns.
        self._bonuses: dict[int, str] = {}
        self._figures: dict[int, tuple[str, ...]] = {}
        self.unread: dict[str, None] = {}
        for place, heading in sorted(headings.items()):
            bare = _ASIDE.sub("", plain(heading[:_LONGEST_HEADING]).strip("#*: "))
            field = _HEADINGS.find(bare)
            if field == "weapons":
                texts = [text for row in rows if (text := str(row.at(place)))]
                if not (texts and all(map(cells.is_number, texts))):  # Or it only counts them.
                    self._weapons[place] = {}
            elif field:
                self._single.setdefault(field, place)
            elif self._weapons and (detail := _detail(bare)) is not None:
                self._weapons[max(self._weapons)].setdefault(detail, place)
            elif to := bonus_cells.headed(bare):
                self._bonuses[place] = to
            elif figure := next((each for each in _FIGURES if each.fullmatch(bare)), None):
                self._figures[place] = _FIGURES[figure]
        for place, to in list(self._bonuses.items()):
            if len(self._weapons) > 1 and to in ("attacks", "damage"):  # It may be one weapon's.
                del self._bonuses[place]
                self._figures[place] = ("0", "+0")
        beside = (place for details in self._weapons.values() for place in details.values())
        self.places = {*self._single.values(), *self._weapons, *beside, *self._bonuses}

    def side(self, row: Row) -> Side | None:
        """A row's side. A side that is given for the whole file wins."""
        found = self._side or _sides().find(row.texts().get(self._single.get("side", -1), ""))
        return "enemy" if found == "enemy" else "allied" if found else None

    def enter(self, row: Row, fields: dict[str, Any]) -> None:
        """Add a row's arms and side to a hero's other fields."""
        read: dict[str, Any] = {}
        for field, place in self._single.items():
            try:
                if field == "side":
                    self._enter_side(row, place, fields)
                elif text := self._text(row, place):
                    self._enter(read, field, text, fields)
            except Invalid as fault:
                self._not_read(row, place, fault)
        self._settle(row, read, fields)
        for place, to in self._bonuses.items():
            try:
                if text := self._text(row, place):
                    fields.setdefault("bonuses", []).append((to, bonus_cells.value(text)))
            except Invalid as fault:
                self._not_read(row, place, fault)
        for place in self._weapons:
            try:
                fields.setdefault("weapons", []).extend(self._weapons_in(row, place, fields))
            except Invalid as fault:
                self._not_read(row, place, fault)
        for place, usual in self._figures.items():
            text = row.texts().get(place, "")
            if not cells.says_nothing(text) and plain(text) not in usual:
                heading = excerpt(self._headings[place])
                self._file.warnings.append(not_applied(fields["name"], heading, text))

    def _enter_side(self, row: Row, place: int, fields: dict[str, Any]) -> None:
        """An army's name says nothing: a party may serve in any."""
        if side := self.side(row):
            fields["side"] = side
        elif (cell := row.at(place)) and not cells.says_nothing(str(cell)):
            doubt = Invalid(
                "bad-roster",
                "This does not say whether {name} is allied or an enemy, so they would join the "
                "party. Choose the Side and preview again, or write allied or enemy in the cell.",
                name=excerpt(fields["name"]),
            )
            self._warn(row, place, doubt)
            self._file.maybe_enemies.add(row.number)

    def _enter(self, read: dict[str, Any], field: str, text: str, fields: dict[str, Any]) -> None:
        if field == "bonuses":
            exported = text.startswith("[")
            for to, value in bonus_cells.listed(text):
                if exported or bonus_cells.is_known(to, fields.get("traits", ())):
                    fields.setdefault(field, []).append((to, value))
                else:
                    self._file.warnings.append(
                        not_applied(fields["name"], excerpt(to), f"{value:+}")
                    )
        elif field != "armor":
            read[field], part = arms_cells.defence(text)
            if field == "toughness" and part is not None:
                read["armor_within"] = part
        else:
            if not cells.is_number(text):
                fields.setdefault("gear", []).extend(cells.own_items(text, exported=False))
            read[field] = arms_cells.armor(text)
            if read[field] is None:
                raise Invalid(
                    "invalid",
                    '"{text}" gives no single number. Write such as 2, or Helmet (+1).',
                    text=excerpt(text),
                )

    def _settle(self, row: Row, read: dict[str, Any], fields: dict[str, Any]) -> None:
        """Settle a row whose columns say one thing twice, or could mean two things."""
        within, armor = read.pop("armor_within", None), read.get("armor") or 0
        parry, bare = arms.derived(fields.get("traits", {}))
        if within is not None:
            if read.get("armor") not in (None, within):
                self._overruled(row, "armor", "toughness")
            read["armor"] = armor = within
        for field, usual in (("parry", parry), ("toughness", bare + armor)):
            # In Wardiary's own CSV the plain column only shows what follows from the others.
            if f"fixed_{field}" in self._single:
                counted = read.get(f"fixed_{field}", usual)
                if read.pop(field, 0) not in (0, counted):
                    self._overruled(row, field, f"fixed_{field}")
        if within is None and armor and read.get("toughness") == bare:
            read["toughness"] += armor
            doubt = Invalid(
                "bad-roster",
                "This Toughness seems to lack its armour, and is read as {total}. If it has it, "
                "write {toughness} ({armor}).",
                total=bare + armor,
                toughness=bare,
                armor=armor,
            )
            self._warn(row, self._single["toughness"], doubt)
        fields |= read

    def _weapons_in(self, row: Row, place: int, fields: dict[str, Any]) -> list[arms.WrittenWeapon]:
        text = self._text(row, place)
        if (exported := arms_cells.exported_weapons(str(row.at(place)))) is not None:
            return exported
        listed = arms_cells.listed_weapons(text)
        for label, other in self._weapons[place].items():
            listed = self._with_detail(listed, label, row, other)
        found, room = [], max(0, MOST_WEAPONS - len(fields["weapons"]))
        if listed[room:]:
            fields.setdefault("gear", []).extend(listed[room:])
            self._warn(row, place, arms.too_many())
        for each in listed[:room]:
            weapon = arms_cells.WeaponText(each, fields.get("traits", ()))
            if weapon.unsure_of_shots:
                doubt = Invalid(
                    "bad-roster",
                    'The shots of "{weapon}" may be its magazine, and are not read. For several '
                    "shots in one attack, write RoF 3.",
                    weapon=excerpt(weapon.written.name),
                )
                self._warn(row, place, doubt)
            if weapon.written.damage:
                heading = excerpt(self._headings[place])
                self.unread |= dict.fromkeys(f"{heading}: {excerpt(n)}" for n in weapon.unread)
            found.append(weapon.written._replace(name=weapon.written.name or self._headings[place]))
        return found

    def _with_detail(self, weapons: list[str], label: str, row: Row, place: int) -> list[str]:
        """A column beside the weapons' has a value for each of them, in their order."""
        try:
            text = self._text(row, place)
            values = [value.strip() for value in re.split("[,;\n]", text)]
            if len(weapons) == 1 and not label:  # Its damage may have notes: `Str+d6; Reach 1`.
                values = [", ".join(filter(None, values))]
            if text and (len(values) < len(weapons) or any(values[len(weapons) :])):
                raise Invalid("invalid", "Give one value for each weapon, with commas between.")
            if label == "to hit ":
                values = [v if cells.says_nothing(v) else str(bonus_cells.value(v)) for v in values]
        except Invalid as fault:
            self._not_read(row, place, fault)
            return weapons
        return [
            weapon if cells.says_nothing(value) else f"{weapon}, {label}{value}"
            for weapon, value in zip_longest(weapons, values[: len(weapons)], fillvalue="")
        ]

    def _text(self, row: Row, place: int) -> str:
        if isinstance(cell := row.at(place), Invalid):
            raise cell
        cells.line(cell)  # For its check of lost letters.
        return "" if cells.says_nothing(cell) else cells.unguarded(cells.tidied(cell))

    def _overruled(self, row: Row, field: str, by: str) -> None:
        cause = Invalid(
            "invalid", "Column {column} says otherwise.", column=self._label(self._single[by])
        )
        self._not_read(row, self._single[field], cause)

    def _not_read(self, row: Row, place: int, cause: Invalid) -> None:
        self._warn(row, place, Invalid("bad-roster", "The cell is not read. {cause}", cause=cause))

    def _warn(self, row: Row, place: int, doubt: Invalid) -> None:
        self._file.warnings.append(in_cell(row.number, self._label(place), doubt))

    def _label(self, place: int) -> str:
        return f"{letters(place)} ({excerpt(self._headings[place])})"


def _detail(heading: str) -> str | None:
    """What to write before a value of that column, to have it read with its weapon."""
    if is_damage(heading):
        return ""
    return next((label for label, words in _DETAILS.items() if words.fullmatch(heading)), None)
