"""`smarg setup`."""

import os
import secrets
import sys
from contextlib import suppress
from getpass import getpass

import discord
from dotenv import set_key

from bot.cli.hosting.account import NO_INTENT, PORTAL, application_of, invitation, may_read_content
from bot.errors import SetupError, UnreachableError
from bot.settings import ENV_FILE, KEY_VARIABLE, TOKEN_VARIABLE, Settings, load_settings

OWNER_ONLY = 0o600


def set_up() -> None:
    settings = load_settings()
    _ensure_key(settings)
    try:
        application = _known_application(settings) or _new_application()
    except UnreachableError as error:
        print(f"The token is not checked. {error}")
        return
    if not application:
        print(f"No token was given. Copy one from {PORTAL}, and run this again.")
        return
    if settings.channel_learning and not may_read_content(application):
        print(NO_INTENT)
    print(invitation(application.id, channel_learning=settings.channel_learning))


def _ensure_key(settings: Settings) -> None:
    if settings.database_key is not None:
        print(f"{KEY_VARIABLE} is already set, and stays as it is.")
    elif settings.database.exists():
        raise SetupError(
            f"{settings.database} exists but {KEY_VARIABLE} is not set, and a new key would not "
            "open it. Restore its key, or move the file away to start afresh."
        )
    else:
        _write(KEY_VARIABLE, secrets.token_hex(32))
        print("Back it up now. Without it, nobody can ever open the database again.")


def _known_application(settings: Settings) -> discord.AppInfo | None:
    if settings.discord_token is None:
        return None
    try:
        return application_of(settings.discord_token.get_secret_value())
    except SetupError:
        if os.environ.get(TOKEN_VARIABLE):
            raise SetupError(
                f"Discord refused the {TOKEN_VARIABLE} in the environment, which wins over "
                f"{ENV_FILE}. Change or unset it."
            ) from None
        print(f"Discord refused the token in {ENV_FILE}.")
        return None


def _new_application() -> discord.AppInfo | None:
    """A token is saved only once Discord has accepted it."""
    typed = ""
    with suppress(EOFError):
        is_person = sys.stdin.isatty()
        typed = (
            getpass(f"Paste the token from {PORTAL} (it will not show): ") if is_person else input()
        )
    if not (token := typed.strip().strip("\"'").removeprefix("Bot ")):
        return None
    try:
        application = application_of(token)
    except UnreachableError as error:
        raise SetupError(f"The token is not saved. {error}") from None
    _write(TOKEN_VARIABLE, token)
    return application


def _write(name: str, value: str) -> None:
    try:
        ENV_FILE.touch(OWNER_ONLY)
        ENV_FILE.chmod(OWNER_ONLY)
        set_key(ENV_FILE, name, value, "never", follow_symlinks=True)
    except OSError as error:
        raise SetupError(f"Cannot write {ENV_FILE}: {error.strerror}.") from None
    print(f"Wrote {name} to {ENV_FILE.resolve()}, which only you can read.")
