"""What is particular to DiscordChatExporter and to Discord's own data package."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import Any

from corpus_engine.errors import UnsupportedFileError
from corpus_engine.readers.file import TextFile
from corpus_engine.readers.reading import BOT, MEDIA, SYSTEM, Collector, Reading
from corpus_engine.readers.records import simplified
from corpus_engine.readers.stamps import pattern_like

EXPORTER, PACKAGE = "discord-chat-exporter", "discord-package"

# What the exporter writes in place of a system message. Its CSV and TXT have no other sign of one.
_SYSTEM_LINE = re.compile(
    r"(Joined the server|Pinned a message|Started a thread|Left the group|Changed the channel icon"
    r"|(Added|Removed) (a recipient|.{1,40} (to|from) the group)|Started a call( that lasted .*)?"
    r"|Changed the channel name)\.|Changed the channel name: .*"
)
_BANNER = re.compile(r"={20,}")
_FIRST_HEADER = re.compile(r"^={20,}\s+\[([^\[\]\n]{5,50})\] ", re.MULTILINE)
_BLOCKS = {"{Attachments}", "{Embed}", "{Stickers}", "{Reactions}", "{Forwarded Message}"}
_FOOTER = re.compile(r"\n*={20,}\nExported .*\n={20,}\s*$")
_CHANNEL_FILE = re.compile(r"(^|/)c?\d{15,}/messages\.(json|csv)$")


def is_system_line(text: str) -> bool:
    return bool(_SYSTEM_LINE.fullmatch(text.strip()))


def kind_of(headings: Sequence[str]) -> str | None:
    """Recognise either source by its columns."""
    names = set(map(simplified, headings))
    if {"author", "date", "content", "attachments"} <= names:
        return EXPORTER
    return PACKAGE if {"id", "timestamp", "contents"} <= names else None


def finish(collector: Collector, kind: str, syntax: str) -> Reading:
    if kind == PACKAGE:  # it lists the newest first
        collector.documents.sort(key=lambda document: document.time or 0)
    return collector.reading(f"{kind}-{syntax}", is_chat=True)


def is_whole_package(paths: Sequence[PurePath]) -> bool:
    """Its folders' names are translated, but its files' names are not."""
    channels = sum(bool(_CHANNEL_FILE.search(path.as_posix())) for path in paths)
    return channels + any(path.name in ("index.json", "user.json") for path in paths) > 1


def read_exporter_json(messages: Iterable[Mapping[str, Any]], collector: Collector) -> Reading:
    for message in messages:
        author, text = message.get("author") or {}, message.get("content") or ""
        if author.get("isBot"):
            collector.skipped[BOT] += 1
        elif message.get("type") not in ("Default", "Reply", "19"):
            collector.skipped[SYSTEM] += 1
        elif not text and (message.get("attachments") or message.get("stickers")):
            collector.skipped[MEDIA] += 1
        else:
            found = (
                author.get("name"),
                message.get("timestamp"),
                message.get("id"),
                author.get("id"),
            )
            collector.add(text, *(str(value or "") for value in found))
    return finish(collector, EXPORTER, "json")


def read_exporter_text(file: TextFile) -> Reading | None:
    if not (_BANNER.match(file.head) and re.search(r"^Channel: ", file.head[:1000], re.MULTILINE)):
        return None
    if not (first := _FIRST_HEADER.search(file.head)):
        raise UnsupportedFileError(
            file.name, "has no [date] author lines. Export it again as JSON."
        )
    is_header = re.compile(rf"\[({pattern_like(first[1])})\] (.{{1,90}})").fullmatch
    collector, header, after_blank = Collector(file.name), None, False
    body: list[str] = []
    for line in file.rewound():
        line = line.rstrip()
        if after_blank and (next_header := is_header(line)):
            _add_message(collector, header, body)
            header, body = next_header, []
        else:
            body.append(line)
        after_blank = not line
    _add_message(collector, header, _FOOTER.sub("", "\n".join(body)).split("\n"))
    return finish(collector, EXPORTER, "txt")


def _add_message(collector: Collector, header: re.Match[str] | None, body: list[str]) -> None:
    if not header:
        return
    blocks = _BLOCKS.intersection(body)
    text = "\n".join(body[: min(map(body.index, blocks))] if blocks else body).strip()
    if is_system_line(text):
        collector.skipped[SYSTEM] += 1
    elif not text and blocks:
        collector.skipped[MEDIA] += 1
    else:
        collector.add(text, header[2].removesuffix(" (pinned)"), header[1])
