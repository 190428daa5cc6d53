"""Matching a channel's own messages with an export of it that has no message IDs."""

import re
from collections.abc import Hashable

from bot.services.cleaning import conversation_in
from corpus_engine.document import Document
from corpus_engine.identity import discord_id
from corpus_engine.readers.overlap import untagged_author

_MINUTE = re.compile(r"\d:(\d\d)")
# An export's times are local, and time zones differ by multiples of this many minutes.
_ZONE_STEP = 15


def lacks_id(document: Document) -> bool:
    return document.service == "discord" and not discord_id(document.id)


def key_in_any_zone(document: Document) -> Hashable:
    clock = _MINUTE.search(document.stamp or "")
    minute = int(clock[1]) if clock else int((document.time or 0) // 60)
    return untagged_author(document), conversation_in(document.text), minute % _ZONE_STEP
