"""DiscordChatExporter's JSON, CSV and TXT, and Discord's own data package."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import PurePath

from corpus_engine.errors import UnsupportedFileError
from corpus_engine.readers.collector import Collector
from corpus_engine.readers.documents import csv, json
from corpus_engine.readers.documents.columns import simplified
from corpus_engine.readers.reading import BOT, MEDIA, SYSTEM
from corpus_engine.readers.text_file import TextFile
from corpus_engine.readers.timestamps import pattern_like

_EXPORTER_KEYS = {"type", "content", "timestamp", "author"}
_EXPORTER_COLUMNS = {"author", "date", "content", "attachments"}
_PACKAGE_COLUMNS = {"id", "timestamp", "contents"}

# What the exporter writes in place of a system message. Its CSV and TXT have no other sign of one.
_SYSTEM_LINE = re.compile(
    r"(Joined the server|Pinned a message|Started a thread|Left the group|Changed the channel icon"
    r"|(Added|Removed) (a recipient|.{1,40} (to|from) the group)|Started a call( that lasted .*)?"
    r"|Changed the channel name)\.|Changed the channel name: .*"
)
_SYSTEM_STARTS = {"Join", "Pinn", "Star", "Left", "Chan", "Adde", "Remo"}
_BANNER = re.compile(r"={20,}")
_FIRST_HEADER = re.compile(r"^={20,}\s+\[([^\[\]\n]{5,50})\] ", re.MULTILINE)
_BLOCKS = {"{Attachments}", "{Embed}", "{Stickers}", "{Reactions}", "{Forwarded Message}"}
_FOOTER = re.compile(r"\n={20,}\nExported .*\n={20,}\s*$")
_BARE_ATTACHMENT = re.compile(r"^(?=https://cdn\.discordapp\.com/attachments/\S+$)", re.MULTILINE)
_CHANNEL_FILE = re.compile(r"(^|/)c?\d{15,}/messages\.(json|csv)$")


def _system_lines(texts: Iterable[str]) -> list[str | None]:
    """Return for each text the reason to skip it, if there is one."""
    return [
        SYSTEM if text[:4] in _SYSTEM_STARTS and _SYSTEM_LINE.fullmatch(text) else None
        for text in map(str.strip, texts)
    ]


def read_exporter_csv(file: TextFile) -> Collector | None:
    if not ((header := csv.find_header(file)) and _has(_EXPORTER_COLUMNS, header.headings)):
        return None
    collector = csv.read_rows(file, header, "discord", _system_lines)
    collector.is_chat = True
    return collector


def read_package_csv(file: TextFile) -> Collector | None:
    if not ((header := csv.find_header(file)) and _has(_PACKAGE_COLUMNS, header.headings)):
        return None
    return _as_package(csv.read_rows(file, header, "discord"))


def read_package_json(file: TextFile) -> Collector | None:
    if not _has(_PACKAGE_COLUMNS, json.first_keys(file)):
        return None
    return _as_package(json.read_records(file, "discord")[0])


def _has(wanted: set[str], headings: Iterable[str]) -> bool:
    return wanted <= set(map(simplified, headings))


def _as_package(collector: Collector) -> Collector:
    collector.is_chat = True
    collector.sort_by_time()  # a package lists the newest first
    return collector


def is_whole_package(paths: Sequence[PurePath]) -> bool:
    """A package is told by its files, since the names of its folders are translated."""
    channels = sum(bool(_CHANNEL_FILE.search(path.as_posix())) for path in paths)
    return channels + any(path.name in ("index.json", "user.json") for path in paths) > 1


def read_exporter_json(file: TextFile) -> Collector | None:
    is_export = json.is_one_object(file) and json.first_keys(file) >= _EXPORTER_KEYS
    return json.read_messages(file, "discord", _rows) if is_export else None


def _rows(messages: Iterable[json.Record], skipped: Counter[str]) -> Iterator[list[str]]:
    for message in messages:
        author, text = message.get("author") or {}, message.get("content") or ""
        if author.get("isBot"):
            skipped[BOT] += 1
        elif message.get("type") not in ("Default", "Reply", "19"):
            skipped[SYSTEM] += 1
        elif not text and (message.get("attachments") or message.get("stickers")):
            skipped[MEDIA] += 1
        else:
            found = (
                author.get("name"),
                message.get("timestamp"),
                message.get("id"),
                author.get("id"),
            )
            yield [text, *(str(value or "") for value in found)]


def read_exporter_text(file: TextFile) -> Collector | None:
    if not (_BANNER.match(file.head) and re.search(r"^Channel: ", file.head[:1000], re.MULTILINE)):
        return None
    if not (first := _FIRST_HEADER.search(file.head)):
        raise UnsupportedFileError(
            file.name, "has no [date] author lines. Export it again as JSON."
        )
    blanks, stamp = r"[^\S\n]*+", pattern_like(first[1])
    header = re.compile(rf"\n{blanks}\n\[({stamp})\] (.{{0,89}}\S){blanks}$", re.MULTILINE)
    collector = Collector(file, "discord", is_chat=True)
    is_old = "\nMessages: " in file.head[: first.start()]
    for stamps, names, bodies in file.entries(header):
        if is_old:  # it lists attachments under no heading
            bodies[:] = [_BARE_ATTACHMENT.sub("{Attachments}\n", body) for body in bodies]
        texts = list(map(str.strip, bodies))
        unusual = [at for at, text in enumerate(texts) if "\n" in text or "{" in text]
        for at in unusual:
            texts[at] = _without_blocks(bodies[at])
        reasons = _system_lines(texts)
        for at in unusual:
            if not texts[at] and not _FOOTER.match(f"\n{bodies[at].lstrip()}"):
                reasons[at] = MEDIA
        authors = [name.removesuffix(" (pinned)") for name in names]
        collector.add(texts, authors, stamps, reasons=reasons)
    return collector


def _without_blocks(body: str) -> str:
    """Return what was typed, which comes before any attachments, reactions or footer."""
    lines = (line.rstrip() for line in _FOOTER.sub("", body).split("\n"))
    return "\n".join(takewhile(lambda line: line not in _BLOCKS, lines)).strip()
