import re
import stat
from pathlib import Path

import discord
import pytest

from bot.app import create_bot
from bot.errors import SetupError
from bot.settings import Settings, load_settings
from tests.fake_discord.server import TOKEN

ENV = Path(".env")
EXAMPLE = Path(__file__).parents[4] / ".env.example"


@pytest.fixture(autouse=True)
def away_from_discord(monkeypatch):
    """Nothing listens on this port."""
    monkeypatch.setattr(discord.http.Route, "BASE", "http://127.0.0.1:9")


def test_setup_writes_an_owner_only_key_once(smarg):
    assert "Back it up" in smarg("setup")[1]
    key = load_settings().encryption_key()
    assert len(key) == 64
    assert stat.S_IMODE(ENV.stat().st_mode) == 0o600
    status, out, _ = smarg("setup")
    assert (status, load_settings().encryption_key()) == (0, key)
    assert key not in out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_setup_fills_in_a_copy_of_the_example_and_keeps_the_rest(smarg, encoding):
    ENV.write_text(EXAMPLE.read_text().replace("TOKEN=", "TOKEN=abc"), encoding, newline="\r\n")
    smarg("setup")
    settings = load_settings()
    assert settings.discord_token.get_secret_value() == "abc"
    assert len(settings.encryption_key()) == 64
    assert stat.S_IMODE(ENV.stat().st_mode) == 0o600


def test_a_lost_key_is_never_papered_over(smarg):
    Path("smarg.db").write_bytes(b"precious")
    status, _, err = smarg("setup")
    assert status == 1
    assert "Restore its key" in err
    assert not ENV.exists()
    with pytest.raises(SetupError, match="Restore the key"):
        create_bot()
    assert Path("smarg.db").read_bytes() == b"precious"


def test_a_bad_setting_is_named(smarg, monkeypatch):
    monkeypatch.setenv("SMARG_MEMORY_MB", "lots")
    assert "SMARG_MEMORY_MB" in smarg("setup")[2]


def test_the_example_explains_every_setting():
    for name, field in Settings.model_fields.items():
        assert f"{field.validation_alias or f'SMARG_{name.upper()}'}=" in EXAMPLE.read_text()


async def test_setup_saves_only_a_token_that_works_and_prints_the_invite(beside, portal):
    status, _, err = await beside("setup", typed="wrong\n")
    assert (status, load_settings().discord_token) == (1, None)
    assert "refused" in err
    for typed in (f" '{TOKEN}' \n", ""):
        status, out, _ = await beside("setup", typed=typed)
        assert (status, load_settings().discord_token.get_secret_value()) == (0, TOKEN)
        permissions = discord.Permissions(int(re.search(r"permissions=(\d+)", out)[1]))
        granted = {name for name, is_on in permissions if is_on}
        assert granted == {"read_messages", "send_messages", "send_messages_in_threads"}
        assert TOKEN not in out


async def test_setup_replaces_a_token_that_has_been_reset(beside, portal):
    ENV.write_text("DISCORD_TOKEN=stale\n")
    await beside("setup", typed=TOKEN)
    assert load_settings().discord_token.get_secret_value() == TOKEN
