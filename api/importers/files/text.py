"""From a file's bytes to its text."""

import codecs
import re

from domain.base.refusals import Invalid
from domain.base.text import excerpt

# Python's other codecs, such as punycode, are no way to save a file.
_CODE_PAGE = re.compile(r"ascii|utf-(8|16|32)|cp\d|iso|koi8|mac-|euc|gb|big5|shift_jis|tis")
_DOS_END = "\x1a"  # DOS ended a file so.
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19]")
_OWN_EXPORT = "id,name,rank,status,wounds,"  # A fence in it is part of a biography.
# Around what was pasted from a chat, on a line of its own or touching the text.
_FENCE = re.compile(
    r"(?:^|(?<=\r))(?:```|~~~)++(?:(?:[ct]sv|te?xt|jsonl?|ndjson)\b)?|(?<!`)`{3,}+(?= *+\r?$)",
    re.MULTILINE,
)


def text_of(data: bytes, encoding: str | None) -> tuple[str, str, list[Invalid]]:
    """The text, its encoding, and a warning if that was only a guess."""
    used = encoding or encoding_of(data)
    guess = Invalid(
        "bad-roster",
        "The file does not say how it is encoded, and is read as {encoding}. If a name looks "
        "wrong, choose another encoding.",
        encoding=used,
    )
    is_sure = encoding or used.lower().startswith("utf")
    return decoded(data, used), used.lower(), [] if is_sure else [guess]


def encoding_of(data: bytes) -> str:
    import chardet  # Only now: a server that imports no roster is spared the memory.

    # All of it, since a long file's first accent may be in its last row.
    found = chardet.detect(
        data.removesuffix(_DOS_END.encode()),
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
    )
    name = (found["encoding"] or "utf-8").lower()  # It names none for what is no text.
    return "UTF-8" if name in ("ascii", "utf-8", "utf-8-sig") else name


def is_code_page(name: str) -> bool:
    try:
        return bool(_CODE_PAGE.match(codecs.lookup(name).name))
    except (LookupError, ValueError):
        return False


def decoded(data: bytes, encoding: str) -> str:
    try:
        text = data.decode(encoding)
    except UnicodeError:
        text = "\0"
    if _CONTROLS.search(text):
        raise Invalid(
            "bad-roster",
            "The file is not text in {encoding}, or is damaged. Name its encoding, or save it as "
            "CSV UTF-8 or as XLSX.",
            encoding=excerpt(encoding),
        )
    return _unfenced(text.lstrip("\ufeff").removesuffix(_DOS_END))


def _unfenced(text: str) -> str:
    """What a chat says after the closing fence becomes a remark in each of its rows."""
    if text.startswith(_OWN_EXPORT):
        return text
    *inside, after = _FENCE.split(text)
    if len(inside) > 1 and inside[0][-1:] in "\r\n":
        after = re.sub(r"\S[^\r\n]*", lambda line: '"# {}"'.format(line[0].replace('"', "")), after)
    return "".join((*inside, after))
