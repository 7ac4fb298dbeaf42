"""From a file's bytes to its text."""

import codecs
import json
import re

from chardetng_py import detect

from domain.base.refusals import Invalid
from domain.base.text import excerpt

# Python's other codecs, such as punycode, are no way to save a file.
_CODE_PAGE = re.compile(r"ascii|utf-(8|16|32)|cp\d|iso|koi8|mac-|euc|gb|big5|shift_jis|tis")
_WIDE_LINE_END = re.compile(rb"\0[\r\n]|[\r\n]\0")
# The detector has the web's names, by which Python means fewer characters than Windows does.
_IN_PYTHON = {
    "Shift_JIS": "cp932",
    "EUC-KR": "cp949",
    "Big5": "cp950",
    "GBK": "gb18030",
    "utf-8-sig": "utf-8",
}
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19]")
_OWN_EXPORT = "id,name,rank,status,wounds,"  # A fence in it is part of a biography.
# Around what was pasted from a chat, on a line of its own or touching the text.
_FENCE = re.compile(
    r"(?:^|(?<=\r))(?:```|~~~)++(?:(?:[ct]sv|te?xt|json)\b)?|(?<!`)`{3,}+(?= *+\r?$)", re.MULTILINE
)


def encoding_of(data: bytes) -> str:
    """The detector knows the code pages and UTF-8. UTF-16 shows by its mark or its line ends."""
    end = _WIDE_LINE_END.search(data)
    wide = map(json.detect_encoding, (data, data[end.start() // 2 * 2 :] if end else b""))
    name = next((name for name in wide if name != "utf-8"), "") or detect(data, allow_utf8=True)
    return _IN_PYTHON.get(name, name)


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
    return _unfenced(text.lstrip("\ufeff").removesuffix("\x1a"))  # DOS ended a file so.


def _unfenced(text: str) -> str:
    """What a chat says after the closing fence becomes a remark in each of its rows."""
    if text.startswith(_OWN_EXPORT):
        return text
    *inside, after = _FENCE.split(text)
    if len(inside) > 1 and inside[0][-1:] in "\r\n":
        after = re.sub(r"\S[^\r\n]*", lambda line: '"# {}"'.format(line[0].replace('"', "")), after)
    return "".join((*inside, after))
