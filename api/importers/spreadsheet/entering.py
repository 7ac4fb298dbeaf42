"""From cells, and what their columns mean, to the fields of a hero."""

from typing import Any, get_args

from api.importers.fields import background, cells
from api.importers.reading import put_once
from api.importers.spreadsheet.columns import LISTS, NAME_PARTS, Meaning, meaning
from domain.base.refusals import Invalid
from domain.model.armies import Army
from domain.model.conditions import CONDITIONS
from domain.model.sheets import EXHAUSTED_AT, Absence
from domain.model.traits import ATTRIBUTES, find_stat, trait_key
from domain.roster.fates import fate_in
from domain.roster.hardiness import wound_limit_by

NAMES = [part.field for part in NAME_PARTS]
TEXTS = ("id", "unit", *NAMES)


def enter(fields: dict[str, Any], meant: Meaning, text: str, army: Army, *, exported: bool) -> None:
    field = meant.field
    match meant:
        case ("traits", str(trait)):
            if trait in ATTRIBUTES or not cells.is_unskilled(text):
                put_once(fields.setdefault(field, {}), trait, cells.die(text))
        case ("stats", str(stat)):
            put_once(fields.setdefault(field, {}), stat, cells.number(text, field))
        case ("traits" | "attributes" | "skills", _):
            for trait, die in cells.pairs(text, exported=exported):
                put_once(fields.setdefault("traits", {}), trait_key(trait), cells.die(die))
        case ("stats", _):
            for stat, value in cells.pairs(text, exported=exported):
                put_once(fields.setdefault(field, {}), find_stat(stat), cells.number(value, field))
        case ("bonds", _):
            for other, count in cells.pairs(text, exported=exported, of_people=True):
                put_once(fields.setdefault(field, {}), other, cells.number(count, field))
        case ("medals", _):
            for medal in cells.items(text, exported=exported):
                fields.setdefault(field, []).extend(cells.medals(medal, army))
        case _ if field in background.FIELDS:
            _enter_background(fields, field, text, exported=exported)
        case _ if field in LISTS:
            for item in cells.items(text, exported=exported):
                count, _, what = item.partition(" ")
                of_health = not exported and field in ("conditions", "injuries")
                status = of_health and cells.is_status(item) and cells.status(item)
                away = status in get_args(Absence)
                if away and field == "conditions":
                    fields["absence"] = status  # Apart, since a prisoner may be wounded too.
                elif status and not away:
                    fields.setdefault("status", status)
                elif of_health and count.isdecimal() and meaning(what) == Meaning("wounds"):
                    put_once(fields, "wounds", cells.number(count, "wounds"))
                else:
                    fields.setdefault(field, []).append(item)
        case ("wild_card", _):
            fields[field] = cells.wild_card(text)
        case ("rank", _):
            fields[field] = army.find_rank(cells.line(text))
        case ("status", _) if CONDITIONS.find(text):  # Two languages have one word for both.
            fields.setdefault("conditions", []).append(text)
        case ("status", _):
            fields[field] = cells.status(text)
        case _ if field in TEXTS:
            fields[field] = cells.line(text)
        case _:
            for name, number in cells.numbers(text, field).items():
                put_once(fields, name, number)


def _enter_background(fields: dict[str, Any], field: str, text: str, *, exported: bool) -> None:
    """Add a cell to a field of the hero's background. Several columns for one field add up."""
    if not exported:
        cells.line(text)  # For its check of lost letters.
    if field == "biography":
        fields[field] = "\n\n".join(filter(None, (fields.get(field), text)))
    else:
        fields.setdefault(field, []).extend(cells.own_items(text, exported=exported))


def incapacitated_at(fields: dict[str, Any]) -> int:
    usual = wound_limit_by(fields.get("edges", ()), wild=fields.get("wild_card", True))
    return int(fields.get("wound_limit", usual)) + 1


def settle_health(fields: dict[str, Any]) -> Invalid | None:
    """Make a whole row's status, wounds and absence agree. Gives any doubt about the result."""
    out_at = incapacitated_at(fields)
    doubt = None
    if "wounds" in fields and fields.get("status") in ("fit", "wounded", "incapacitated"):
        doubt = _reconcile(fields, out_at)
    if (absence := fields.pop("absence", None)) and not fate_in(fields.get("status")):
        implied = {"wounded": 1, "incapacitated": out_at}
        fields.setdefault("wounds", implied.get(fields.get("status", ""), 0))
        fields["status"] = absence
    return doubt


def _reconcile(fields: dict[str, Any], out_at: int) -> Invalid | None:
    """The status follows from the wounds. But a paper sheet stops counting at 3."""
    status, wounds = fields.pop("status"), fields["wounds"]
    if status == "incapacitated" and fields.get("fatigue") != EXHAUSTED_AT:
        fields["wounds"] = max(wounds, out_at)
    if fields["wounds"] > wounds + 1 or (status == "wounded" and not wounds):
        return Invalid(
            "bad-roster",
            "The status and the wounds disagree. The wounds are taken to be {wounds}.",
            wounds=fields["wounds"],
        )
    return None
