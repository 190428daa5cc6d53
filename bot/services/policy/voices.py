"""Whom a game may imitate by name."""

from bot.services.policy.admission import policies_of
from bot.storage.store import Store
from bot.storage.tables.channels import Pool, Scope


async def unwilling(store: Store, scope: Scope, pool: Pool, authors: list[int]) -> set[int]:
    """Return those who were learned from a channel while the server assumed their consent."""
    members = [author for author in authors if author > 0]
    policy = (await policies_of(store, [scope], members))[scope.channel_id]
    return {
        member
        for member in members
        if not policy.has_consent(member)
        and any(
            source.kind == "channel" and source.channel_id in pool.channel_ids
            for source in await store.sources.searchable(pool.guild_id, None, [member])
        )
    }
