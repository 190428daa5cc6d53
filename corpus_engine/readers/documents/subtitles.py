"""SRT and WebVTT subtitles, a cue or a speaker's part of one at a time."""

import re
from collections.abc import Iterator
from functools import partial
from html import unescape

from corpus_engine.readers.collector import Collector
from corpus_engine.readers.documents.plain import as_lines
from corpus_engine.readers.text_file import TextFile

_TIME = r"(?:\d{1,4}+:){1,2}\d\d?(?:[.,:]\d{1,3}+)?"
_TIMING = re.compile(rf"\n[ \t]*+{_TIME} *+--> *+{_TIME}.*+")
_VOICE = re.compile(r"<v(?:\.[\w.-]++)? ([^<>\n]{1,100}+)>")
_TAG = re.compile(r"<rt>[^<>]*+</rt>|</?[a-zA-Z][^<>\n]*+>|<[\d:.]++>|\{\\[^{}\n]*+\}")
# Captions for the deaf put sounds in brackets.
_SOUND = re.compile(r"\[[^\[\]]*+\]|\([A-Z ,'-]++\)|^\([^()]*+\)|[♪♫]", re.MULTILINE)
_TURN = re.compile(r"(?:^|\n) *+(?:[-–—](?![-\d])|>>++) *+")
_NAME = re.compile(r"([^\W\d][^:\n,!?]{0,39}+): ")
_PLAIN = re.compile(r"[^<{&\[(♪♫:>–—-]*+")
_HEADER_LINES = 5


def read(file: TextFile) -> Collector | None:
    first, is_vtt = _TIMING.search(f"\n{file.head}"), file.head.startswith("WEBVTT")
    if file.options.lines or not (is_vtt or (first and _starts_srt(file.head[: first.start()]))):
        return None
    collector = Collector(file, "table", is_chat=True)
    collector.former = partial(as_lines, file)
    # Meeting apps write "Ann Lee: " before every cue. Elsewhere only capitals mark a name.
    sample = _TIMING.split(f"\n{file.head}")[1:]
    has_names = 2 * sum(bool(_NAME.match(cue.lstrip())) for cue in sample) > len(sample)
    cues = _cues(file, is_vtt=is_vtt)
    if "<c>" in file.head:
        cues = _without_repeats(cues)
    collector.add_rows(row for cue in cues for row in _turns(cue, has_names=has_names))
    return collector


def _starts_srt(before_first_timing: str) -> bool:
    return len(before_first_timing.strip().split("\n")) <= _HEADER_LINES


def _cues(file: TextFile, *, is_vtt: bool) -> Iterator[str]:
    """Yield the text of each cue, less the number, name or note that comes before the next."""
    for (bodies,) in file.entries(_TIMING):
        for body in bodies:
            if is_vtt:
                yield body.partition("\n\n")[0].strip()
            else:
                text, _, last = body.rpartition("\n")
                yield (text if text and last.strip().isdecimal() else body).strip()


def _without_repeats(cues: Iterator[str]) -> Iterator[str]:
    """YouTube's automatic captions scroll, so each cue repeats the last line of the one before."""
    last = ""
    for cue in cues:
        for line in filter(None, map(str.strip, _TAG.sub("", cue).split("\n"))):
            if line != last:
                yield (last := line)


def _turns(cue: str, *, has_names: bool) -> list[tuple[str, str]]:
    """Return what each speaker in a cue says, and their name if it is marked."""
    if _PLAIN.fullmatch(cue):
        return [(cue.replace("\n", " "), "")]
    before, *voiced = _VOICE.split(cue)
    turns = []
    for voice, text in zip(["", *voiced[::2]], [before, *voiced[1::2]], strict=True):
        for turn in _TURN.split(_SOUND.sub("", unescape(_TAG.sub("", text)))):
            said, name = " ".join(turn.split()), unescape(voice)
            if not name and (found := _NAME.match(said)) and (has_names or found[1].isupper()):
                said, name = said[found.end() :], found[1]
            if said:
                turns.append((said, name))
    return turns or [("", "")]
