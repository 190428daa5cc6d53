"""Messenger's and Instagram's JSON, from 2018 on, and Messenger's end-to-end encrypted export."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from corpus_engine.readers.collector import Collector
from corpus_engine.readers.documents import json
from corpus_engine.readers.reading import MEDIA, SYSTEM
from corpus_engine.readers.text_file import TextFile

_ATTACHMENTS = ("photos", "videos", "audio_files", "gifs", "sticker", "files", "share", "media")
_NOTICE_TYPES = {"Call", "Subscribe", "Unsubscribe", "Plan", "Payment", "placeholder"}
_NOTICE_KEYS = {"call_duration", "missed", "users"}
# Most notices have no mark but their words. These are the English ones.
_NOTICE = re.compile(
    r"""Liked\ a\ message | Reacted\ \S{1,16}\ to\ your\ message
      | The\ (?:video|audio|voice)\ (?:call|chat)\ ended | This\ poll\ is\ no\ longer\ available
      | You\ are\ now\ connected\ on\ Messenger | Say\ hi\ to\ your\ new\ Facebook\ friend,\ .++
      | You\ missed\ an?\ (?:video\ |audio\ )?(?:call|chat)(?:\ from\ .++|\ with\ .++)?
      | You\ can\ now\ (?:message\ and\ call|call)\ each\ other\ and\ see\ .++""",
    re.VERBOSE,
)
#: What follows "You" or the sender's own name.
_ACTION = re.compile(
    r"""(?:liked|unsent|pinned|unpinned)\ a\ message | reacted\ \S{1,16}\ to\ your\ message
      | sent\ (?:an\ attachment|a\ (?:photo|video|link|sticker|GIF|voice\ message|live\ location))
      | shared\ a\ (?:story|post|reel) | (?:left|created|joined)\ the\ (?:group|call|video\ chat)
      | (?:started|missed)\ (?:an?|your)\ (?:video\ |audio\ )?(?:call|chat) | waved\ at\ .++
      | (?:added|removed)\ .{1,200}\ (?:to|from)\ the\ group | named\ the\ group\ .++
      | changed\ the\ (?:group\ (?:photo|name)|(?:chat\ )?(?:theme|colou?rs))(?:\ to\ .++)?
      | (?:set|cleared)\ (?:the|your|his|her|their)\ (?:own\ )?(?:nickname|emoji|quick\ reaction).*+
      | created\ a\ poll:.++
      | (?:voted|changed\ \w++\ vote|removed\ \w++\ vote)\ .{1,200}\ poll.*+""",
    re.VERBOSE,
)
_LONGEST_NOTICE = 500


def read(file: TextFile) -> Collector | None:
    keys = json.first_keys(file)
    is_wrapped = json.is_one_object(file) and '"participants"' in file.head
    if not (
        {"sender_name", "timestamp_ms"} <= keys
        or (is_wrapped and "timestamp" in keys and {"sender_name", "senderName"} & keys)
    ):
        return None
    collector = json.read_messages(file, "messenger", _rows)
    collector.sort_by_time()  # most exports list the newest first
    return collector


def _rows(messages: Iterable[json.Record], skipped: Counter[str]) -> Iterator[list[str]]:
    for message in messages:
        name = _decoded(message.get("sender_name") or message.get("senderName") or "")
        text = _decoded(message.get("content") or message.get("text") or "")
        if reason := _reason_to_skip(message, name, text.rstrip(". ")):
            skipped[reason] += 1
        else:
            when = message.get("timestamp_ms") or message.get("timestamp") or ""
            yield [text.removesuffix(" (edited)"), name, str(when)]


def _reason_to_skip(message: json.Record, name: str, text: str) -> str | None:
    is_unsent = message.get("is_unsent") or message.get("isUnsent")
    if is_unsent or message.get("type") in _NOTICE_TYPES or not _NOTICE_KEYS.isdisjoint(message):
        return SYSTEM
    subjects = (f"{name} ", f"{name.partition(' ')[0]} ", "You ")
    if not text or text.startswith(subjects):
        # In any language, "Ann sent a photo" names its sender, as a caption would not.
        if any(map(message.get, _ATTACHMENTS)) and not text.startswith("You "):
            return MEDIA
        action = next((text.removeprefix(s) for s in subjects if text.startswith(s)), "")
        if _ACTION.fullmatch(action[:_LONGEST_NOTICE]):
            return MEDIA if action.startswith(("sent", "shared")) else SYSTEM
    return SYSTEM if _NOTICE.fullmatch(text) else None


def _decoded(text: str) -> str:
    """The export writes each byte of UTF-8 as a character of its own."""
    try:
        return text if text.isascii() else text.encode("latin-1").decode()
    except UnicodeError:
        return text
