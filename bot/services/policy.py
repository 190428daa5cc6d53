"""What a channel may learn."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from bot.services.cleaning import without_spoilers
from bot.services.phrases import Phrases
from bot.services.sieve import Sieve
from bot.storage.channels import Scope
from bot.storage.identity import snowflake_at
from bot.storage.preferences import ChannelSettings
from bot.storage.sources import Kind
from bot.storage.store import Store
from bot.storage.tombstones import Tombstone
from corpus_engine.document import Document
from corpus_engine.readers.reading import Reading
from corpus_engine.text.redaction import redacted

DAY = 86_400
#: Reasons to skip a document that may not hold for ever.
REVERSIBLE = _LEFT, _FORGOTTEN, _BLOCKED = (
    "by a member who left",
    "forgotten before",
    "blocked word",
)
_TABLES = ("csv", "tsv", "json", "jsonl")


@dataclass(frozen=True)
class Policy:
    chosen: ChannelSettings
    #: Pairs of a user and a server, as far as they were asked for.
    joined: set[tuple[int, int]]
    left: list[Tombstone]
    forgotten: list[Tombstone]

    @cached_property
    def blocked(self) -> Phrases:
        return Phrases.of(self.chosen.blocked)

    def has_consent(self, user_id: int) -> bool:
        if any(tombstone.user_id == user_id for tombstone in self.left):
            return False
        return self.chosen.everyone or (user_id, self.chosen.guild_id) in self.joined

    def admits(self, message: Document, now: float) -> bool:
        """Whether one of the channel's own messages may be learned, its author willing."""
        return not (
            int(message.id or 0) < retention_starts(self.chosen.retention_days, now)
            or self.blocked.occur_in(message.text)
            or self._forgotten_messages.covers(message)
        )

    def admitted(self, reading: Reading) -> Reading:
        """Return what may be learned of a file, counting the rest as skipped."""
        kind = kind_of(reading)
        reading = reading.keeping(Sieve(self.left, kind).passed(reading.documents), _LEFT)
        if reading.format.startswith("discord"):
            shown = (_unspoiled(item) if "||" in item.text else item for item in reading.documents)
            reading = reading.keeping([item for item in shown if item.text], "only a spoiler")
        if may_be_a_chat(reading):
            reading = reading.keeping(redacted(reading.documents), "only contact details or keys")
        # Only now, because what was forgotten had been redacted too.
        reading = reading.keeping(Sieve(self.forgotten, kind).passed(reading.documents), _FORGOTTEN)
        if self.blocked:
            allowed = [item for item in reading.documents if not self.blocked.occur_in(item.text)]
            reading = reading.keeping(allowed, _BLOCKED)
        return reading

    @cached_property
    def _forgotten_messages(self) -> Sieve:
        return Sieve(self.forgotten, "channel")


def _unspoiled(document: Document) -> Document:
    return replace(document, text=without_spoilers(document.text))


def may_be_a_chat(reading: Reading) -> bool:
    """So may a table of who said what, with or without dates."""
    has_authors = any(document.author for document in reading.documents[:9])
    return reading.is_chat or (reading.format in _TABLES and has_authors)


def kind_of(reading: Reading) -> Kind:
    if not reading.is_chat:
        return "text"
    return "chat" if reading.format in ("whatsapp", "telegram") else "discord"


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
        chosen.channel_id: Policy(
            chosen,
            joined,
            # Leaving withdraws consent, so any that is on record was given since.
            [
                item
                for item in leavers
                if item.guild_id in (None, chosen.guild_id)
                and (item.user_id, chosen.guild_id) not in joined
            ],
            forgotten[chosen.channel_id],
        )
        for chosen in await store.preferences.of_each(scopes)
    }
