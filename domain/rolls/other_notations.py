"""What other dice rollers take and this one refuses: each by its name, with what to write."""

import re

from domain.base.refusals import Invalid
from domain.base.text import excerpt

_HIGHER = "{1d8!,1d6!}kh1"
_TEST = r"[<>=]*[0-9]*(?![a-z])"
_A_DIE = r"[0-9]*[dwкдקse][0-9%]"
_SYSTEMS = r"cod|wod|wh|dd|age|snm|sr|sp|yz|dndstats|ed|wng|dh|dc"


def refusal(text: str, typed: str, place: int) -> Invalid:
    """Why `typed`, the formula in `text`, cannot be read past `place`."""
    read, rest = typed[:place].rstrip(), typed[place:]
    return (
        _of_the_whole(typed)
        or (_of_a_term(read, rest) if re.search(_A_DIE, read) else None)
        or _of_words(read, rest)
        or Invalid(
            "bad-expression",
            "{text} is not a dice expression. Write it like 2d6+1, d6!, 3d6kh2 or s8.",
            text=repr(excerpt(text)),
        )
    )


def _found(pattern: str, text: str) -> str | None:
    match = re.search(pattern, text)
    return excerpt(match[0].strip()) if match else None


def _of_the_whole(typed: str) -> Invalid | None:
    if part := _found(r"^/(?:gm?|b|blind|s|self|p|private)r(?:oll)?\b|^/w\b|^!rh\b", typed):
        return Invalid(
            "bad-expression",
            "{part} asks for a secret roll, which the GM makes under Secrets. Leave it out to "
            "roll in the open.",
            part=part,
        )
    if part := _found(r"[@?&%]\{[^}]*\}?|@[\w.]+", typed):
        return Invalid(
            "bad-expression",
            "{part} is a variable, query or option of another tool. Write the number itself, as "
            "in {form}.",
            part=part,
            form="2d6+1",
        )
    if part := _found(r"(?<![\w!%}])[0-9]*df\b", typed):
        return Invalid(
            "bad-expression",
            "{part} is Fate dice, which are not rolled here. Four of them come to the same as "
            "{form}.",
            part=part,
            form="4d3-8",
        )
    if part := _found(rf"^[0-9]*(?:{_SYSTEMS})[0-9]*(?![a-z])\S*|^[0-9]+w(?![ \w])", typed):
        return Invalid(
            "bad-expression",
            "{part} is a bot's shorthand for another game. Write out the dice, as in {form}.",
            part=part,
            form="2d6+1",
        )
    if part := _found(r"^[0-9]*k[0-9]+", typed):
        return Invalid(
            "bad-expression",
            "{part} is plain dice in some languages, and roll-and-keep in some games. Write it "
            "like {dice} or {form}.",
            part=part,
            dice="2d6",
            form="5d10!kh3",
        )
    if part := _found(rf"^[0-9]+ ?x ?[\[0-9a-z].*|^[0-9]+ [0-9]{_A_DIE}.*", typed):
        return _several(part)
    if part := _found(r"\[[0-9]*:[0-9]*\]|(?<![a-z])m(?:in|ax) ?[0-9]+", typed):
        return Invalid(
            "bad-expression",
            "{part} sets a least or greatest result. Write a group instead, such as {form} for "
            "at least 3.",
            part=part,
            form="{1d6,3}kh1",
        )
    if part := _found(r"[a-z]*\((?! ?[+-]? ?[0-9]+ ?\)(?!d)).*|\[\[.*", typed):
        return Invalid(
            "bad-expression",
            "{part} has brackets or a function, which are not worked out here. Write a plain sum, "
            "or {form} for the higher of two dice.",
            part=part,
            form=_HIGHER,
        )
    return None


def _of_a_term(read: str, rest: str) -> Invalid | None:
    """What follows the last dice that could be read."""
    if re.search(r"(?<![0-9])[dwкдק]666?$", read) and re.match(r"[!xk]", rest):
        return Invalid(
            "bad-expression",
            "{part} is a d6 for each digit, and neither aces nor keeps. For one die of 66 sides, "
            "write {form}.",
            part="d66",
            form="1d66",
        )
    of_trait = re.search(r"(?<![a-z])[se][0-9][0-9wtn +-]*$", read)
    if of_trait and (part := _found(rf"^(?:!+|x|k[hl]?|t?r|tn?|w|[<>=]){_TEST}", rest)):
        return Invalid(
            "bad-expression",
            "{part} does not go there. Trait dice ace by themselves and raise at every 4; a Wild "
            "Die, a target number and a modifier follow in this order: {form}.",
            part=part,
            form="s8w10t6+1",
        )
    if part := _found(r"^(?:[*/×÷%^]+|x(?=[0-9 ])) ?[0-9]*", rest):
        return Invalid(
            "bad-expression",
            "{part} reads as multiplying or dividing, and dice here are only added and "
            "subtracted. Work it out from the total; for dice that ace, write {form}.",
            part=part,
            form="2d10!",
        )
    if part := _found(rf"^(?:!+p?|xo?|i?e){_TEST}", rest):
        return Invalid(
            "bad-expression",
            "{part} is another way of exploding dice. Here a die aces on its highest face, "
            "without limit and before any is kept: write it like {form}.",
            part=part,
            form="3d6!kh2",
        )
    if part := _found(rf"^(?:r[ro]?|ir){_TEST}", rest):
        return Invalid(
            "bad-expression",
            "{part} rerolls some faces, which is not done here. Leave it out, and roll those "
            "dice again yourself.",
            part=part,
        )
    if part := _found(rf"^(?:[<>=]|c[sf]|[ds]f|ms|even|odd|(?:tn?|f|s)(?=[0-9<>])){_TEST}", rest):
        return Invalid(
            "bad-expression",
            "{part} counts or marks successes, and dice here are summed. Leave it out and read "
            "the faces, or give a trait roll a target number: {form}.",
            part=part,
            form="s8t6",
        )
    if part := _found(r"^(?:s[ad]?|mt?[0-9]*)(?!\w)", rest):
        return Invalid(
            "bad-expression",
            "{part} sorts or matches dice, which are shown here as they fell. Leave it out.",
            part=part,
        )
    if re.match(rf"(?:[,;] ?)?{_A_DIE}", rest):
        return _several(excerpt(f"{read} {rest}".replace(" ,", ",").replace(" ;", ";")))
    return None


def _of_words(read: str, rest: str) -> Invalid | None:
    words = r"^\[?[^\W\d_]{2}.*" if re.search(_A_DIE, read) else rf"^[^\W\d_]{{3}}.*?(?= {_A_DIE})"
    if part := _found(words, rest):
        return Invalid(
            "bad-expression",
            "{part} is not read as dice. Write a label like {label}, and advantage like {form}.",
            part=part,
            label="2d6 # damage",
            form="2d20kh1",
        )
    return None


def _several(part: str) -> Invalid:
    return Invalid(
        "bad-expression",
        "{part} is several rolls at once. Make them one at a time, or add them up like {form}.",
        part=part,
        form="1d8+1d6",
    )


def trait_in_a_sum(part: str) -> Invalid:
    return Invalid(
        "bad-expression",
        "{part} is a trait roll that is judged by itself, so only numbers can be added to it, as "
        "in {form}. Roll the other dice apart.",
        part=part,
        form="2s8t6+1",
    )


def aces_kept_apart(form: str) -> Invalid:
    return Invalid(
        "bad-expression",
        "Other tools keep or drop each explosion as a die of its own. Here an ace adds to its "
        "die: if you mean that, write {form}.",
        form=form,
    )


def group_of_one() -> Invalid:
    return Invalid(
        "bad-expression",
        "A group without a comma means different things in different tools. Put commas between "
        "the rolls to choose from, as in {form}.",
        form=_HIGHER,
    )
