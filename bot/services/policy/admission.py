"""What a channel may learn."""

from collections import defaultdict
from collections.abc import Collection, Container, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from msgspec.structs import replace

from bot.services.policy.cleaning import without_spoilers
from bot.services.policy.phrases import Phrases
from bot.services.policy.tombstone_matcher import TombstoneMatcher
from bot.storage.identity import snowflake_at
from bot.storage.store import Store
from bot.storage.tables.channels import Scope
from bot.storage.tables.settings import ChannelSettings
from bot.storage.tables.sources import Kind
from bot.storage.tables.tombstones import Tombstone
from corpus_engine.document import Document
from corpus_engine.readers.reading import Reading
from corpus_engine.text.redaction import redacted

DAY = 86_400
LEFT, FORGOTTEN, BLOCKED = "by a member who left", "forgotten before", "blocked word"
_CURES = {
    FORGOTTEN: "A manager can let that back in with /settings allow_forgotten.",
    LEFT: "Only that member can undo leaving, with /privacy join.",
}


@dataclass(frozen=True)
class Policy:
    settings: ChannelSettings
    #: Pairs of a user and a server, as far as they were asked for.
    joined: set[tuple[int, int]]
    left: list[Tombstone]
    forgotten: list[Tombstone]

    @cached_property
    def blocked(self) -> Phrases:
        return Phrases.of(self.settings.blocked)

    def has_left(self, user_id: int) -> bool:
        return any(tombstone.user_id == user_id for tombstone in self.left)

    def has_consent(self, user_id: int) -> bool:
        has_joined = self.settings.everyone or (user_id, self.settings.guild_id) in self.joined
        return has_joined and not self.has_left(user_id)

    def admits(self, message: Document, edited_at: float, now: float) -> bool:
        """Whether one of the channel's own messages may be learned, its author willing."""
        return not (
            int(message.id or 0) < retention_starts(self.settings.retention_days, now)
            or self.blocked.occur_in(message.text)
            or self._forgotten_messages.covers(message, edited_at)
        )

    def admitted(self, reading: Reading, kind: Kind) -> Reading:
        """Return what may be learned of a file, counting the rest as skipped."""
        return self.unblocked(self.cleaned(reading, kind))

    def cleaned(self, reading: Reading, kind: Kind, now: float | None = None) -> Reading:
        """Apply tombstones, and take out spoilers, contact details and keys."""
        reading = reading.keeping(TombstoneMatcher(self.left, kind).passed(reading.documents), LEFT)
        reading = reading.keeping(_unspoiled(reading.documents), "only a spoiler")
        reading = reading.keeping(_redacted(reading.documents), "only contact details or keys")
        # Only now, because what was forgotten had been redacted too.
        remembered = TombstoneMatcher(self.forgotten, kind, now=now).passed(reading.documents)
        return reading.keeping(remembered, FORGOTTEN)

    def unblocked(self, reading: Reading, spared: Container[int] = ()) -> Reading:
        """Skip the documents with a blocked word, except at the `spared` places."""
        if not self.blocked:
            return reading
        allowed = [
            document
            for place, document in enumerate(reading.documents)
            if place in spared or not self.blocked.occur_in(document.text)
        ]
        return reading.keeping(allowed, BLOCKED)

    @cached_property
    def _forgotten_messages(self) -> TombstoneMatcher:
        return TombstoneMatcher(self.forgotten, "channel")


def _unspoiled(documents: list[Document]) -> list[Document]:
    spoiled = [
        at for at, item in enumerate(documents) if item.service == "discord" and "||" in item.text
    ]
    if not spoiled:
        return documents
    shown = documents.copy()
    for at in spoiled:
        shown[at] = replace(shown[at], text=without_spoilers(shown[at].text))
    return [item for item in shown if item.text]


def _redacted(documents: list[Document]) -> list[Document]:
    """Only messages are redacted, and one zip can hold both them and prose."""
    kept: list[Document] = []
    for service, run in groupby(documents, attrgetter("service")):
        some = [document for document in run]  # noqa: C416 - list() would hold the GIL throughout
        kept += redacted(some) if service else some
    return kept


def kind_of(reading: Reading) -> Kind:
    return "chat" if reading.is_chat else "text"


def cures(skipped: Mapping[str, int]) -> str:
    """Say how whatever tombstones kept out of a file could be let in."""
    return " ".join(cure for reason, cure in _CURES.items() if reason in skipped)


def retention_starts(days: int, now: float) -> int:
    """Return the snowflake of the oldest message that may be kept."""
    return snowflake_at(now - days * DAY) if days else 0


async def policy_of(store: Store, scope: Scope) -> Policy:
    return (await policies_of(store, [scope], None))[scope.channel_id]


async def policies_of(
    store: Store, scopes: Collection[Scope], user_ids: Collection[int] | None
) -> dict[int, Policy]:
    """Read each channel's policy, for these members' messages or for a file by anyone."""
    leavers = await store.tombstones.leavers(user_ids)
    joined = await store.tombstones.joined(
        {item.user_id or 0 for item in leavers}.union(user_ids or ())
    )
    forgotten = defaultdict(list)
    for tombstone in await store.tombstones.in_channels([scope.channel_id for scope in scopes]):
        forgotten[tombstone.channel_id].append(tombstone)
    return {
        settings.channel_id: Policy(
            settings,
            joined,
            # Leaving withdraws consent, so any that is on record was given since.
            [
                item
                for item in leavers
                if item.guild_id in (None, settings.guild_id)
                and item.linked_in in (None, settings.channel_id)
                and (item.user_id, settings.guild_id) not in joined
            ],
            forgotten[settings.channel_id],
        )
        for settings in await store.settings.of_each(scopes)
    }
