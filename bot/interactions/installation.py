"""Whether a server added the bot user, or only the commands."""

import discord


def invite_link(application_id: int, *, channel_learning: bool) -> str:
    """Slash commands need no permissions. These are for mentions, history and notices."""
    permissions = discord.Permissions(
        view_channel=True,
        send_messages=True,
        send_messages_in_threads=True,
        read_message_history=channel_learning,
        embed_links=channel_learning,
    )
    return discord.utils.oauth_url(application_id, permissions=permissions)


async def lacks_bot_user(interaction: discord.Interaction) -> bool:
    """True only on Discord's word, since the cache may be behind. Network errors are raised."""
    client, guild_id = interaction.client, interaction.guild_id
    if guild_id is None or client.get_guild(guild_id):
        return False
    try:
        await client.fetch_guild(guild_id, with_counts=False)
    except (discord.NotFound, discord.Forbidden):
        return client.get_guild(guild_id) is None  # it may have been added meanwhile
    return False
