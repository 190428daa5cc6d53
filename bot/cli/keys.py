"""Making the database key."""

import secrets

from dotenv import set_key

from bot.errors import SetupError
from bot.settings import ENV_FILE, KEY_VARIABLE, load_settings

_OWNER_ONLY = 0o600


def create_key() -> str:
    """Add a key to .env if one is needed, and return what to tell the operator."""
    settings = load_settings()
    if settings.database_key is not None:
        return f"{KEY_VARIABLE} is already set, and stays as it is."
    if settings.database.expanduser().exists():
        raise SetupError(
            f"{settings.database} exists but {KEY_VARIABLE} is not set, and a new key would not "
            "open it. Restore its key, or move the file away to start afresh."
        )
    try:
        ENV_FILE.touch(_OWNER_ONLY)
        ENV_FILE.chmod(_OWNER_ONLY)
        set_key(ENV_FILE, KEY_VARIABLE, secrets.token_hex(32), "never", follow_symlinks=True)
    except OSError as error:
        raise SetupError(f"Cannot write {ENV_FILE}: {error.strerror}.") from None
    return (
        f"Wrote a new {KEY_VARIABLE} to {ENV_FILE.resolve()}, which only you can read.\n"
        "Back it up now. Without it, nobody can ever open the database again."
    )
