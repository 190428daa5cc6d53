"""The least of each Discord object that discord.py accepts."""

import discord

APPLICATION_ID = 1000
SUBCOMMAND, USER, ATTACHMENT = 1, 6, 11
OPTION_TYPES = {str: 3, int: 4, bool: 5, float: 10}
COMMAND, CLICK, BUTTON = 2, 3, 2
ALL_PERMISSIONS = discord.Permissions.all()
MEMBER_PERMISSIONS = discord.Permissions(
    view_channel=True, read_message_history=True, send_messages=True
)


def user(user_id):
    is_bot = user_id == APPLICATION_ID
    name = "Smarg" if is_bot else f"member{user_id}"
    return {
        "id": str(user_id),
        "username": name,
        "discriminator": "0",
        "avatar": None,
        "bot": is_bot,
    }


def member(user_id):
    return {"user": user(user_id), "roles": [], "flags": 0}


def application(flags):
    return {
        "id": str(APPLICATION_ID),
        "name": "Smarg",
        "description": "",
        "icon": None,
        "bot_public": False,
        "bot_require_code_grant": False,
        "owner": user(3000),
        "verify_key": "",
        "flags": flags,
    }


def ready(session_id, shard, guild_ids, gateway_url):
    return {
        "user": user(APPLICATION_ID),
        "guilds": [{"id": str(guild_id), "unavailable": True} for guild_id in guild_ids],
        "session_id": session_id,
        "shard": shard,
        "resume_gateway_url": gateway_url,
        "application": {"id": str(APPLICATION_ID), "flags": 0},
    }


def channel(channel_id, guild_id):
    place = {"id": str(channel_id), "guild_id": str(guild_id), "name": f"channel-{channel_id}"}
    return place | {"type": 0, "position": 0, "permission_overwrites": []}


def guild(guild_id, channel_ids):
    everyone = {"id": str(guild_id), "name": "@everyone", "permissions": MEMBER_PERMISSIONS.value}
    return {
        "id": str(guild_id),
        "name": f"Server {guild_id}",
        "unavailable": False,
        "owner_id": "3000",
        "member_count": 2,
        "roles": [everyone],
        "members": [member(APPLICATION_ID)],
        "channels": [channel(channel_id, guild_id) for channel_id in channel_ids],
    }


def message(message_id, channel_id, author_id, body):
    content = body.get("content") or ""
    return {
        "id": str(message_id),
        "channel_id": str(channel_id),
        "type": 0,
        "author": user(author_id),
        "content": content,
        "embeds": body.get("embeds") or [],
        "attachments": [],
        "mentions": [user(APPLICATION_ID)] if f"<@{APPLICATION_ID}>" in content else [],
        "mention_roles": [],
        "mention_everyone": False,
        "pinned": False,
        "tts": False,
        "edited_timestamp": None,
    }


def command(name, options):
    """An option is a plain value, or its type and the object that it refers to."""
    top, *subcommand = name.split()
    wire, resolved = [], {}
    for key, value in options.items():
        if type(value) is tuple:
            kind, target = value
            table = {USER: "users", ATTACHMENT: "attachments"}[kind]
            resolved.setdefault(table, {})[target["id"]] = target
            wire.append({"name": key, "type": kind, "value": target["id"]})
        else:
            wire.append({"name": key, "type": OPTION_TYPES[type(value)], "value": value})
    if subcommand:
        wire = [{"name": subcommand[0], "type": SUBCOMMAND, "options": wire}]
    data = {"id": "5000", "name": top, "type": 1, "options": wire, "resolved": resolved}
    return {"type": COMMAND, "data": data}


def click(custom_id, on_message):
    data = {"custom_id": custom_id, "component_type": BUTTON}
    return {"type": CLICK, "data": data, "message": on_message}


def interaction(interaction_id, place, user_id):
    return {
        "id": str(interaction_id),
        "token": str(interaction_id),
        "application_id": str(APPLICATION_ID),
        "version": 1,
        "guild_id": place["guild_id"],
        "channel_id": place["id"],
        "channel": place,
        "member": member(user_id) | {"permissions": str(ALL_PERMISSIONS.value)},
        "app_permissions": str(MEMBER_PERMISSIONS.value),
        "attachment_size_limit": 10 << 20,
    }
