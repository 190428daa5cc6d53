"""Saying that an upload's author is a member, and the member's answer."""

import asyncio
from typing import NamedTuple

from bot.errors import UserError
from bot.services.forget import ForgetService, Forgotten, TombstonePreview
from bot.services.policy.admission import policies_of
from bot.services.policy.people import People
from bot.services.policy.sweeper import Sweeper
from bot.services.privacy import Member, ReadCheck
from bot.storage.identity import author_key
from bot.storage.store import Store
from bot.storage.tables.channels import Pool, Scope
from bot.storage.tables.links import Link
from bot.storage.tables.tombstones import Tombstone
from corpus_engine.identity import numbered
from corpus_engine.names import find_name


class NamedLink(NamedTuple):
    link: Link
    author: str


class LinkService:
    def __init__(self, store: Store, sweeper: Sweeper, forget: ForgetService) -> None:
        self._store = store
        self._sweeper = sweeper
        self._forget = forget

    async def linkable(self, scope: Scope) -> list[str]:
        people = await self._people(scope.channel_id)
        return [name for name, author in people.by_name.items() if author.who < 0]

    async def in_channel(self, scope: Scope) -> list[NamedLink]:
        return await self._named(await self._store.links.in_channel(scope.channel_id))

    async def of_member(self, member: Member, may_read: ReadCheck) -> list[NamedLink]:
        """An author's name is shown only where its channel can be read."""
        links = await self._store.links.of_member(member.id, member.guild_id)
        return await self._named(
            [link for link in links if await may_read(Scope(link.channel_id, link.guild_id))]
        )

    async def propose(self, scope: Scope, typed: str, user_id: int, made_by: int) -> NamedLink:
        if scope.guild_id is None:
            raise UserError("Authors can be linked to members only in a server.")
        people = await self._people(scope.channel_id)
        author = await asyncio.to_thread(people.find, typed)
        if author.who > 0:
            raise UserError("That author has a Discord ID, which already says who they are.")
        link = Link(scope.channel_id, author.who, scope.guild_id, user_id, made_by)
        for old in await self._store.links.in_channel(scope.channel_id):
            if old.who == author.who and (old.accepted or old.user_id != user_id):
                raise UserError("That author is already linked. Use /train unlink first.")
        return NamedLink(link, people.names[author.key])

    async def would_erase(self, link: Link) -> TombstonePreview | None:
        """Count the author's documents, if the member has left."""
        scope = Scope(link.channel_id, link.guild_id)
        [policy] = (await policies_of(self._store, [scope], [link.user_id])).values()
        if not policy.has_left(link.user_id):
            return None
        return await self._forget.count([Tombstone(channel_id=link.channel_id, author=link.who)])

    async def add(self, link: Link) -> Forgotten:
        removed = await self._sweeper.sweep(self._store.links.add(link))
        return await self._forget.finish(removed, Scope(link.channel_id, link.guild_id))

    async def remove(self, scope: Scope, typed: str) -> NamedLink:
        if not (links := {item.author: item for item in await self.in_channel(scope)}):
            raise UserError("No author in this channel is linked to a member.")
        found = links[find_name(typed, links, "linked author")]
        await self._store.links.remove(found.link)
        return found

    async def answer(
        self, member: Member, may_read: ReadCheck, channel_id: int, who: int, *, accepts: bool
    ) -> NamedLink:
        for found in await self.of_member(member, may_read):
            if (found.link.channel_id, found.link.who) != (channel_id, who):
                continue
            if accepts and found.link.made_by == member.id:
                raise UserError("You made that link, so another moderator has to make it again.")
            links = self._store.links
            if await (links.accept if accepts else links.remove)(found.link):
                return found
        raise UserError("That link no longer stands. Run /privacy status again.")

    async def _named(self, links: list[Link]) -> list[NamedLink]:
        """A link outlasts its author's text, in case that is uploaded again."""
        names = {n: (await self._people(n)).names for n in {link.channel_id for link in links}}
        found = (names[link.channel_id].get(author_key(link.who)) for link in links)
        shown = numbered(name or "a forgotten author" for name in found)
        return list(map(NamedLink, links, shown))

    async def _people(self, channel_id: int) -> People:
        """As the uploads have them, with no links applied."""
        authors = await self._store.authors.of(Pool(None, (channel_id,)), linked=False)
        return await asyncio.to_thread(People, authors)
