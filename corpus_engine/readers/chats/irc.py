"""IRC logs, as irssi, WeeChat, ZNC, HexChat, mIRC and the like write them."""

import re

from corpus_engine.readers import logs
from corpus_engine.readers.collector import Collector
from corpus_engine.readers.reading import SYSTEM
from corpus_engine.readers.text_file import TextFile

_MODE = r"[~&@%+]"
_NICK = r"[\w\[\]\\`^{|}][\w\[\]\\`^{|}./-]{0,39}+"
_STAMPED = rf"[\[(]?(?P<stamp>{logs.STAMP})[\])]?"
_DIVIDER = r"(?:---\ (?:Log|Day)|\*{4}\ (?:BEGIN|ENDING)|Session\ \w++:)\ .*+"
# Every line is an entry. One with no nick is a join, an action or the like.
_BRACKETED = logs.compiled(
    rf"(?=\S)(?:{_STAMPED}[\ \t|-]*+)?(?:<\ {{0,20}}+{_MODE}*+(?P<name>{_NICK})>(?=\s|$))?",
    _DIVIDER,
)
_WEECHAT = logs.compiled(rf"(?=\S)(?:{_STAMPED}\t(?:{_MODE}*+(?P<name>{_NICK})\t)?)?", _DIVIDER)
_WEECHAT_LINE = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\t")
_COLOURS = re.compile(r"\x03(?:\d\d?(?:,\d\d?)?)?|[\x02\x0f\x11\x16\x1d\x1e\x1f]")
# ZNC and many log bots write a file a day.
_DATE_IN_PATH = re.compile(r"(?<!\d)((?:19|20)\d\d)[-_./]?([01]\d)[-_./]?([0-3]\d)(?!\d)")
_FEWEST_UNSTAMPED = 3


def read(file: TextFile) -> Collector | None:
    header = _WEECHAT if _WEECHAT_LINE.match(file.head) else _BRACKETED
    if file.options.lines or not _is_log(file.head, header):
        return None
    collector = logs.collector_for(file, "irc")
    date = _DATE_IN_PATH.search("/".join(file.path.parts[-4:]))
    for texts, nicks, times in logs.entries(file, header, "-".join(date.groups()) if date else ""):
        if not "".join(texts).isprintable():
            texts = [text if text.isprintable() else _COLOURS.sub("", text) for text in texts]
        collector.add(texts, nicks, times, reasons=[None if nick else SYSTEM for nick in nicks])
    return collector


def _is_log(head: str, header: re.Pattern[str]) -> bool:
    """Joins may outnumber messages, so where most lines have a stamp, few need a nick."""
    if header is _BRACKETED and ">" not in head:
        return False
    lines = [line for line in header.finditer(f"\n{head}") if not line["divider"]]
    stamped, said = (sum(bool(line[group]) for line in lines) for group in ("stamp", "name"))
    if 2 * stamped > len(lines):
        return said > 0
    return 2 * said > len(lines) and said >= _FEWEST_UNSTAMPED
