import stat
from contextlib import closing
from pathlib import Path

import pytest

from bot.errors import SetupError
from bot.storage.connection import connect
from tests.bot.helpers import on_disk, teach

PATH = Path("smarg.db")


@pytest.mark.parametrize(("key", "readable"), [("secret", False), ("off", True)])
async def test_the_file_is_private_and_encrypted_unless_asked(open_services, key, readable):
    await teach(await open_services(database_key=key), b"xylophone")
    assert (b"xylophone" in on_disk()) == readable
    assert stat.S_IMODE(PATH.stat().st_mode) == 0o600


@pytest.mark.parametrize(("made", "tried"), [("right", "wrong"), ("right", None), (None, "key")])
def test_a_wrong_key_is_a_clear_error_and_changes_nothing(made, tried):
    connect(PATH, made).close()
    before = on_disk()
    with pytest.raises(SetupError, match="SMARG_DATABASE_KEY does not open"):
        connect(PATH, tried)
    assert on_disk() == before
    connect(PATH, made).close()


def test_a_newer_database_is_refused_untouched():
    with closing(connect(PATH, None)) as connection:
        connection.execute("PRAGMA user_version = 999")
    before = on_disk()
    with pytest.raises(SetupError, match="newer Smarg"):
        connect(PATH, None)
    assert on_disk() == before


def test_an_unusable_path_names_its_setting(tmp_path):
    with pytest.raises(SetupError, match="Check SMARG_DATABASE"):
        connect(tmp_path, "key")
