import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.bot.helpers import PETS, teach
from tests.fake_discord.server import TOKEN

ENV, DATABASE = Path(".env"), Path("smarg.db")


@pytest.fixture
async def installed(portal, open_services):
    ENV.write_text(f"DISCORD_TOKEN={TOKEN}\nSMARG_DATABASE_KEY=key\n")
    ENV.chmod(0o600)
    portal.gateway.allows_content = False
    await teach(services := await open_services(database_key="key"), PETS)
    await services.close()


async def test_a_sound_install_passes_and_is_left_alone(beside, installed):
    before = DATABASE.read_bytes()
    status, out, _ = await beside("doctor")
    assert (status, out.count("ok  ")) == (0, 5)
    assert DATABASE.read_bytes() == before


def damage(_):
    data = bytearray(DATABASE.read_bytes())
    data[-5000] ^= 1
    DATABASE.write_bytes(data)


@pytest.mark.parametrize(
    ("fault", "cure"),
    [
        (lambda patch: patch.setenv("DISCORD_TOKEN", "wrong"), "Reset it"),
        (lambda patch: patch.setenv("SMARG_CHANNEL_LEARNING", "true"), "Message Content"),
        (lambda patch: patch.setenv("SMARG_DATABASE_KEY", "other"), "Restore the key"),
        (damage, "smarg restore"),
        (
            lambda patch: patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=9)),
            "Make room",
        ),
        (lambda _: ENV.chmod(0o644), "chmod 600"),
    ],
)
async def test_each_fault_is_named_with_its_cure(beside, installed, monkeypatch, fault, cure):
    fault(monkeypatch)
    status, out, _ = await beside("doctor")
    [failure] = [line for line in out.splitlines() if line.startswith("FAIL")]
    assert status == 1
    assert cure in failure
