"""Which documents have the same author, and names that tell different authors apart.

An author is a service and an ID or, with no ID, a service and the whole name as written.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from corpus_engine.document import Document, Service

APPS: dict[Service | None, str] = {
    "discord": "Discord",
    "whatsapp": "WhatsApp",
    "telegram": "Telegram",
    "slack": "Slack",
    "messenger": "Messenger",
    "irc": "IRC",
    "line": "LINE",
}
_SNOWFLAKE = re.compile(r"[1-9][0-9]{16,17}|[1-8][0-9]{18}")
_MENTION = re.compile(r"<@!?([0-9]{1,19})>")
# Each slice is one call that holds the GIL.
_SLICE = 1000

#: How a document names its author: its `author`, `author_id` and `service`.
Byline = tuple[str | None, str | None, Service | None]


class Identity(NamedTuple):
    """Equal for two bylines exactly when they mean one person."""

    app: str
    id: str
    name: str

    @property
    def member(self) -> int | None:
        """Their Discord ID, if they have one."""
        return discord_id(self.id)


def discord_id(written: str | None) -> int | None:
    """Shorter IDs, such as Telegram's, are some other service's."""
    return int(written) if written and _SNOWFLAKE.fullmatch(written) else None


def mentioned_id(text: str | None) -> int | None:
    """Return the ID in a text that is just a Discord mention."""
    mention = _MENTION.fullmatch((text or "").strip())
    return discord_id(mention[1]) if mention else None


def identity_of(name: str | None, author_id: str | None, service: Service | None) -> Identity:
    # A mention counts only as the name that prose was credited to. In a chat anyone can take one.
    mentioned = None if service else mentioned_id(name)
    if member := discord_id(author_id) or mentioned:
        return Identity("", str(member), "")
    app = APPS.get(service, "")
    # A table's IDs may start again in the next one, and a short one in a Discord export is a
    # placeholder. So there the name has to match as well.
    is_unique = author_id and app and service != "discord"
    return Identity(app, author_id or "", "" if is_unique else name or "")


def bylines(documents: list[Document]) -> Counter[Byline]:
    totals: Counter[Byline] = Counter()
    for start in range(0, len(documents), _SLICE):
        some = documents[start : start + _SLICE]
        totals.update([(item.author, item.author_id, item.service) for item in some])
    return totals


def renamed(documents: list[Document], names: dict[Byline, str]) -> list[Document]:
    """Return the documents with a new author for each of these bylines."""
    if not names:
        return documents
    return [
        replace(item, author=name)
        if (name := names.get((item.author, item.author_id, item.service)))
        else item
        for item in documents
    ]


def unique_names(found: Iterable[Byline]) -> dict[Byline, str]:
    """Return the renamings that leave each author one name, which nobody else has."""
    identities = {byline: identity_of(*byline) for byline in found if byline[0]}
    latest = {identity: name or "" for (name, _, _), identity in identities.items()}
    shown = distinct_names([(name, identity.app) for identity, name in latest.items()])
    names = dict(zip(latest, shown, strict=True))
    return {key: names[item] for key, item in identities.items() if names[item] != key[0]}


def distinct_names(authors: Sequence[tuple[str, str]]) -> Iterator[str]:
    """Given each author's name and any app, tell namesakes apart by app or else by number."""
    apps = defaultdict(set)
    for name, app in authors:
        apps[name].add(app)
    return numbered(
        f"{name} ({app})" if app and len(apps[name]) > 1 else name for name, app in authors
    )


def numbered(names: Iterable[str]) -> Iterator[str]:
    """Add a number to each name that has come before."""
    seen: Counter[str] = Counter()
    for name in names:
        shown = name
        while seen[shown]:
            seen[name] += 1
            shown = f"{name} ({seen[name]})"
        seen[shown] += 1
        yield shown
