"""Pooling brings no word to anyone who cannot read its channel, as discord.py judges that."""

from itertools import chain, combinations
from random import Random
from types import SimpleNamespace

import discord
import pytest

from bot.interactions.access import server_access, to_read

GUILD, BOT, ROLES, MEMBERS, CHANNELS = 1, 2, (11, 12, 13), (21, 22), range(31, 37)
VIEW, HISTORY, CONNECT, ADMINISTRATOR = 1 << 10, 1 << 16, 1 << 20, 1 << 3


def member(user_id, roles):
    user = {"id": user_id, "username": "x", "discriminator": "0", "avatar": None}
    return {"user": user, "roles": list(roles), "flags": 0}


def random_server(random):
    def bits(chance):
        return sum(bit for bit in (VIEW, HISTORY, CONNECT) if random.random() < chance)

    def overwrites():
        targets = [n for n in (GUILD, *ROLES, *MEMBERS) if random.random() < 0.3]
        return [
            {
                "id": n,
                "type": int(n in MEMBERS),
                "allow": (allow := bits(0.4)),
                "deny": bits(0.3) & ~allow,
            }
            for n in targets
        ]

    roles = {GUILD: bits(0.8), **{n: bits(0.3) for n in ROLES}, 99: ADMINISTRATOR}
    common = overwrites()
    channels = [
        {
            "id": n,
            "type": random.choice([0, 0, 0, 2]),
            "name": str(n),
            "position": n,
            "bitrate": 1,
            "user_limit": 0,
            "nsfw": random.random() < 0.1,
            "permission_overwrites": common if random.random() < 0.4 else overwrites(),
        }
        for n in CHANNELS
    ]
    state = discord.Client(intents=discord.Intents.none())._connection
    state.user = SimpleNamespace(id=BOT)
    data = {
        "id": GUILD,
        "name": "server",
        "roles": [{"id": n, "name": "r", "permissions": value} for n, value in roles.items()],
        "channels": channels,
        "members": [member(BOT, [99])],
    }
    return discord.Guild(data=data, state=state)


@pytest.mark.parametrize("seed", range(4))
def test_a_channel_is_pooled_exactly_when_every_possible_viewer_can_read_it(seed):
    random, outcomes = Random(seed), set()
    subsets = list(chain.from_iterable(combinations(ROLES, size) for size in range(4)))
    for _ in range(60):
        guild = random_server(random)
        people = [
            discord.Member(data=member(n, roles), guild=guild, state=guild._state)
            for n in (*MEMBERS, 23)
            for roles in subsets
        ]
        access = server_access(guild)
        for here in guild.channels:
            viewers = [person for person in people if here.permissions_for(person).view_channel]
            pool = access.readable_from(here.id, CHANNELS)
            for there in set(guild.channels) - {here}:
                is_safe = here.nsfw >= there.nsfw and all(
                    there.permissions_for(person) >= to_read(there) for person in viewers
                )
                assert (there.id in pool) == is_safe
                outcomes.add((is_safe, bool(viewers)))
    assert outcomes >= {(True, True), (False, True)}
