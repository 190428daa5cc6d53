"""Whether everyone who can view one channel can read another, by Discord's rules."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

_ADMINISTRATOR, _VIEW_CHANNEL = 1 << 3, 1 << 10


class Overwrite(NamedTuple):
    id: int
    allow: int
    deny: int
    is_role: bool


class ChannelAccess(NamedTuple):
    overwrites: frozenset[Overwrite]
    #: The permissions that reading it takes.
    needed: int
    is_age_restricted: bool


class Roles(NamedTuple):
    everyone_id: int
    #: Each role's ID and permissions, @everyone's included.
    permissions: frozenset[tuple[int, int]]


class ServerAccess(NamedTuple):
    roles: Roles
    #: Only the channels that the bot can view.
    channels: Mapping[int, ChannelAccess]

    def readable_from(self, channel_id: int, others: Iterable[int]) -> list[int]:
        """Return those of the others that anyone who can view this channel can read."""
        if not (here := self.channels.get(channel_id)):
            return []
        return [
            other
            for other in others
            if other == channel_id
            or ((there := self.channels.get(other)) and _viewers_can_read(self.roles, here, there))
        ]


@lru_cache(4096)
def _viewers_can_read(roles: Roles, here: ChannelAccess, there: ChannelAccess) -> bool:
    if there.is_age_restricted and not here.is_age_restricted:
        return False
    bits = (1 << place for place in range(there.needed.bit_length()))
    return all(_view_implies(roles, here, there, bit) for bit in bits if bit & there.needed)


class _Effect(NamedTuple):
    """What some roles together, or a member's own overwrite, do to one permission in a channel."""

    granted: bool = False
    allowed: bool = False
    denied: bool = False

    def __or__(self, other: "_Effect") -> "_Effect":
        return _Effect(*(own or theirs for own, theirs in zip(self, other, strict=True)))

    def applied_to(self, has_it: bool) -> bool:
        return self.allowed or (has_it and not self.denied)


class _Permission:
    """One permission in one channel."""

    def __init__(self, roles: Roles, channel: ChannelAccess, bit: int) -> None:
        self._bit = bit
        self._overwrites = {item.id: item for item in channel.overwrites}
        self._everyone = self.effect(roles.everyone_id, dict(roles.permissions)[roles.everyone_id])

    def effect(self, target: int, permissions: int = 0) -> _Effect:
        _, allow, deny, _ = self._overwrites.get(target, (0, 0, 0, False))
        return _Effect(*(bool(bits & self._bit) for bits in (permissions, allow, deny)))

    def is_held(self, by_roles: _Effect, member: int) -> bool:
        has_it = self._everyone.granted or by_roles.granted
        for effect in (self._everyone, by_roles, self.effect(member)):
            has_it = effect.applied_to(has_it)
        return has_it


def _view_implies(roles: Roles, here: ChannelAccess, there: ChannelAccess, bit: int) -> bool:
    """Try every member that could exist, since the bot is not told who has which roles.

    Roles act only through the union of their effects, of which there are at most 64.
    """
    view, wanted = _Permission(roles, here, _VIEW_CHANNEL), _Permission(roles, there, bit)
    overwrites = here.overwrites | there.overwrites
    by_role = dict.fromkeys((item.id for item in overwrites if item.is_role), 0)
    by_role.update(roles.permissions)
    effects = {
        (view.effect(role, permissions), wanted.effect(role, permissions))
        for role, permissions in by_role.items()
        if role != roles.everyone_id and not permissions & _ADMINISTRATOR
    }
    unions = {(_Effect(), _Effect())}
    for on_view, on_wanted in effects:
        unions |= {(first | on_view, second | on_wanted) for first, second in unions}
    members = {0, *(item.id for item in overwrites if not item.is_role)}
    return all(
        wanted.is_held(on_wanted, member)
        for member in members
        for on_view, on_wanted in unions
        if view.is_held(on_view, member)
    )
