"""The least of each Discord object that discord.py accepts."""

APPLICATION_ID, GUILD_ID = "1000", "2000"
SUBCOMMAND, STRING, INTEGER, ATTACHMENT = 1, 3, 4, 11
BUTTON = 2
ALL_PERMISSIONS = str((1 << 50) - 1)


def user(user_id, name):
    return {"id": user_id, "username": name, "discriminator": "0", "avatar": None}


BOT, MEMBER = user(APPLICATION_ID, "Smarg"), user("3000", "member")
APPLICATION = {
    "id": APPLICATION_ID,
    "name": "Smarg",
    "description": "",
    "icon": None,
    "bot_public": False,
    "bot_require_code_grant": False,
    "owner": MEMBER,
    "verify_key": "",
}


def ready(gateway_url):
    return {
        "user": BOT,
        "guilds": [],
        "session_id": "session",
        "resume_gateway_url": gateway_url,
        "application": {"id": APPLICATION_ID, "flags": 0},
    }


def message(body):
    return {
        "id": "4000",
        "channel_id": "1",
        "type": 0,
        "author": BOT,
        "content": body.get("content") or "",
        "embeds": body.get("embeds") or [],
        "attachments": [],
        "mentions": [],
        "mention_roles": [],
        "mention_everyone": False,
        "pinned": False,
        "tts": False,
        "edited_timestamp": None,
    }


def command(name, options, attachments):
    """`attachments` maps an option's name to its attachment object."""
    top, *subcommand = name.split()
    wire = [
        {"name": key, "type": INTEGER if isinstance(value, int) else STRING, "value": value}
        for key, value in options.items()
    ]
    wire += [
        {"name": key, "type": ATTACHMENT, "value": file["id"]} for key, file in attachments.items()
    ]
    if subcommand:
        wire = [{"name": subcommand[0], "type": SUBCOMMAND, "options": wire}]
    resolved = {"attachments": {file["id"]: file for file in attachments.values()}}
    return {"id": "5000", "name": top, "type": 1, "options": wire, "resolved": resolved}


def click(interaction_id, channel_id, custom_id):
    data = {"custom_id": custom_id, "component_type": BUTTON}
    return interaction(interaction_id, channel_id, data) | {"type": 3, "message": message({})}


def interaction(interaction_id, channel_id, data):
    channel = {"id": str(channel_id), "type": 0, "name": "general", "position": 0}
    return {
        "id": interaction_id,
        "token": interaction_id,
        "application_id": APPLICATION_ID,
        "type": 2,
        "version": 1,
        "guild_id": GUILD_ID,
        "channel_id": channel["id"],
        "channel": channel,
        "member": {"user": MEMBER, "roles": [], "flags": 0, "permissions": ALL_PERMISSIONS},
        "attachment_size_limit": 10 << 20,
        "data": data,
    }
