"""Configuration, from the environment or `.env`. Each setting is explained in `.env.example`."""

import os
from pathlib import Path

from pydantic import Field, PositiveInt, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.errors import SetupError
from corpus_engine.library.shelves import NLTK_URL, Library

ENV_FILE = Path(".env")
KEY_VARIABLE, TOKEN_VARIABLE = "SMARG_DATABASE_KEY", "DISCORD_TOKEN"
NO_ENCRYPTION = "off"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="SMARG_",
        env_file=ENV_FILE,
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
    )

    discord_token: SecretStr | None = Field(default=None, validation_alias=TOKEN_VARIABLE)
    database: Path = Path("smarg.db")
    database_key: SecretStr | None = None
    channel_learning: bool = False
    memory_mb: PositiveInt = 512
    max_file_mb: PositiveInt = 100
    max_server_mb: PositiveInt = 1000
    max_dm_mb: PositiveInt = 100
    library_url: str = NLTK_URL
    library_cache: Path = Library().cache

    @field_validator("database", "library_cache")
    @classmethod
    def _at_home(cls, path: Path) -> Path:
        # Path.expanduser would raise for an unknown user.
        return Path(os.path.expanduser(path))  # noqa: PTH111

    def library(self) -> Library:
        return Library(self.library_url, self.library_cache)

    def encryption_key(self) -> str | None:
        """Return the database's key, or None if the operator chose a plain file."""
        if self.database_key is None:
            cure = (
                f"Restore the key that {self.database} was made with."
                if self.database.exists()
                else "Run `smarg setup` to make one."
            )
            raise SetupError(f"{KEY_VARIABLE} is not set. {cure}")
        key = self.database_key.get_secret_value()
        return None if key.lower() == NO_ENCRYPTION else key


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problem = error.errors()[0]
        raise SetupError(f"SMARG_{str(problem['loc'][0]).upper()}: {problem['msg']}.") from None
    except (OSError, UnicodeError) as error:
        raise SetupError(f"Cannot read {ENV_FILE} as UTF-8 text: {error}") from None
