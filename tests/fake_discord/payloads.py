"""The least of each Discord object that discord.py and Discord's OpenAPI spec accept."""

import discord

APPLICATION_ID = 1000
SUBCOMMAND, USER, ATTACHMENT = 1, 6, 11
OPTION_TYPES = {str: 3, int: 4, bool: 5, float: 10}
COMMAND, CLICK, BUTTON = 2, 3, 2
MESSAGE_MENU, REPLY = 3, 19
ALL_PERMISSIONS = discord.Permissions.all()
MEMBER_PERMISSIONS = discord.Permissions(
    view_channel=True, read_message_history=True, send_messages=True
)


def nulls(names):
    return dict.fromkeys(names.split())


def zeros(names):
    return dict.fromkeys(names.split(), 0)


def falses(names):
    return dict.fromkeys(names.split(), False)


def user(user_id):
    is_bot = user_id == APPLICATION_ID
    name = "Smarg" if is_bot else f"member{user_id}"
    return {
        "id": str(user_id),
        "username": name,
        "discriminator": "0",
        "bot": is_bot,
        **nulls("avatar global_name primary_guild"),
        **zeros("flags public_flags"),
    }


def member(user_id):
    return {
        "user": user(user_id),
        "roles": [],
        "flags": 0,
        # Long ago, or the bot would post a welcome at its first start.
        "joined_at": "2020-01-01T00:00:00+00:00",
        **nulls("avatar banner communication_disabled_until nick premium_since"),
        **falses("pending mute deaf"),
    }


def application(flags):
    return {
        "id": str(APPLICATION_ID),
        "name": "Smarg",
        "description": "",
        "owner": user(3000),
        "verify_key": "",
        "flags": flags,
        "flags_new": str(flags),
        "redirect_uris": [],
        "eligible_oauth2_scopes": [],
        **nulls("icon type team interactions_endpoint_url role_connections_verification_url"),
        **zeros("approximate_guild_count approximate_user_install_count"),
        **zeros("approximate_user_authorization_count explicit_content_filter"),
        **falses("bot_public bot_require_code_grant"),
    }


def registered(command):
    """Discord gives back as text the permissions that it was sent as a number."""
    ids = {"application_id": str(APPLICATION_ID), "id": "5000", "version": "1"}
    needed = command.get("default_member_permissions")
    permissions = {"default_member_permissions": None if needed is None else str(needed)}
    return ids | {"description": ""} | command | permissions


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
    return place | {"type": 0, "flags": 0, "position": 0, "permission_overwrites": []}


def guild(guild_id, channel_ids):
    everyone = {
        "id": str(guild_id),
        "name": "@everyone",
        "permissions": str(MEMBER_PERMISSIONS.value),
        "colors": {"primary_color": 0, **nulls("secondary_color tertiary_color")},
        **nulls("icon unicode_emoji"),
        **zeros("position color flags"),
        **falses("hoist managed mentionable"),
    }
    return {
        "id": str(guild_id),
        "name": f"Server {guild_id}",
        "unavailable": False,
        "owner_id": "3000",
        "member_count": 2,
        "roles": [everyone],
        "members": [member(APPLICATION_ID)],
        "channels": [channel(channel_id, guild_id) for channel_id in channel_ids],
        "region": "deprecated",
        "preferred_locale": "en-US",
        "afk_timeout": 300,
        "features": [],
        "emojis": [],
        "stickers": [],
        **nulls("icon description home_header splash discovery_splash banner application_id"),
        **nulls("afk_channel_id system_channel_id widget_channel_id rules_channel_id"),
        **nulls("safety_alerts_channel_id public_updates_channel_id"),
        **nulls("max_presences vanity_url_code incidents_data"),
        **zeros("system_channel_flags verification_level default_message_notifications mfa_level"),
        **zeros("explicit_content_filter premium_tier premium_subscription_count nsfw_level"),
        **zeros("max_members max_stage_video_channel_users max_video_channel_users"),
        **falses("widget_enabled premium_progress_bar_enabled nsfw"),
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
        "timestamp": discord.utils.snowflake_time(message_id).isoformat(),
        "edited_timestamp": None,
        "flags": 0,
        "components": [],
    }


def reply_to(message):
    reference = {"type": 0, "message_id": message["id"], "channel_id": message["channel_id"]}
    return {"type": REPLY, "message_reference": reference, "referenced_message": message}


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


def menu(name, message):
    target = {"target_id": message["id"], "resolved": {"messages": {message["id"]: message}}}
    return {"type": COMMAND, "data": {"id": "5000", "name": name, "type": MESSAGE_MENU} | target}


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
