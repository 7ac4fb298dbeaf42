"""What kind of file of rules this is, told from its content alone."""

import re
from typing import Any

import yaml

from api.importers.files import workbook
from api.importers.files.json_text import opens_as_json
from api.importers.files.text import text_of
from api.importers.foundry import compendium
from api.importers.rulebook import foundry_rules, typed_tables
from api.importers.rulebook.found import RulesFile
from domain.base.refusals import Invalid, Listed, TooLarge
from domain.base.text import excerpt, normalise
from domain.model.definitions import KINDS
from domain.model.state import State
from domain.rulebook.defining import built_in_of

LARGEST_YAML = 200_000  # A pack's source has a file for each document, and YAML is slow to read.
_IS_YAML = re.compile(r"^(?:type: ['\"]?(?:move|npcMove)['\"]?|results:)\s*$", re.MULTILINE)


def read(
    data: bytes, state: State, encoding: str | None, name: str | None, dice: str | None
) -> RulesFile:
    """`name` and `dice` are for a typed table."""
    if workbook.is_workbook(data):
        file = _of_workbook(data, name, dice)
    else:
        text, used, doubts = text_of(data, encoding)
        if opens_as_json(text):
            file = _of_document(compendium.document_in(text), state)
        elif _IS_YAML.search(text):
            file = _of_document(_as_yaml(text), state)
        else:
            file = typed_tables.read("csv", typed_tables.rows_of(text), name, dice)
        file.encoding, file.warnings = used, [*doubts, *file.warnings]
    if file.format != "wardiary":
        _replace_namesakes(file, state)
    return file


def _of_workbook(data: bytes, name: str | None, dice: str | None) -> RulesFile:
    """Each sheet in sight is a table."""
    sheets, file = workbook.sheets_of(data), RulesFile("xlsx", {"tables": []})
    shown = [sheet for sheet in sheets if not sheet.hidden]
    for sheet in shown:
        given = (None, None) if shown[1:] else (name, dice)
        try:
            one = typed_tables.read("xlsx", sheet.rows, *given, otherwise=sheet.name)
        except Invalid as cause:
            named = Invalid(
                cause.problem, "“{name}”: {cause}", name=excerpt(sheet.name), cause=cause
            )
            raise named.adding(**cause.facts) from None
        file.lists["tables"] += one.lists["tables"]
        file.warnings += one.warnings
    if hidden := [excerpt(sheet.name) for sheet in sheets if sheet.hidden]:
        file.warnings.append(
            Invalid("bad-rulebook", "Hidden sheets are not read: {names}.", names=Listed(hidden))
        )
    return file


def _as_yaml(text: str) -> Any:
    if len(text) > LARGEST_YAML:
        raise TooLarge(
            "too-large",
            "A YAML file holds at most {most} kB. Export the rules from Foundry as JSON.",
            most=LARGEST_YAML // 1000,
        )
    try:
        # An alias can make a little text stand for a vast document.
        if not any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)):
            return list(yaml.safe_load_all(text))
    except (yaml.YAMLError, RecursionError, ValueError):
        pass
    raise Invalid(
        "bad-rulebook", "This YAML cannot be read. Export the rules from Foundry as JSON."
    )


def _of_document(document: Any, state: State) -> RulesFile:
    if found := [*foundry_rules.documents_in(document)]:
        return foundry_rules.read(found, state.rulebook)
    if not isinstance(document, dict) or document.keys().isdisjoint(KINDS) or "_id" in document:
        raise Invalid(
            "bad-rulebook",
            "This JSON is neither a rulebook nor Foundry's tables or moves. Send one of those.",
        )
    return RulesFile("wardiary", {kind: _own(state, kind, each) for kind, each in document.items()})


def _own(state: State, kind: str, listed: Any) -> Any:
    """Without the built-in definitions, and without retiring any that was never here."""
    if kind not in KINDS or not isinstance(listed, list):
        return listed
    here = [*built_in_of(state, kind), *getattr(state.rulebook, kind)]

    def is_spare(item: Any) -> bool:
        if not isinstance(item, dict):
            return False
        is_retired = item.get("retired") is True and item.get("id") not in here
        return item.get("built_in") is True or is_retired

    return [item for item in listed if not is_spare(item)]


def _replace_namesakes(file: RulesFile, state: State) -> None:
    """A file that is sent again redefines what it brought."""
    for kind, listed in file.lists.items():
        ids = {normalise(each.name): id for id, each in getattr(state.rulebook, kind).items()}
        for item in listed:
            if id := ids.get(normalise(item["name"])):
                item["id"] = id
