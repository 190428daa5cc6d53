import pytest

from bot.errors import UserError
from bot.interactions.time_parsing import moment_of
from bot.storage.identity import snowflake_at

NOW = 1_767_225_600  # the start of 2026
MESSAGE = snowflake_at(NOW - 5) + 7


@pytest.mark.parametrize(
    ("typed", "ago"),
    [
        ("30m", 1800),
        ("1h 30 min", 5400),
        (" 1.5 Hours ago", 5400),
        ("2d", 172_800),
        ("2025-12-31", 86_400),
        ("2025-12-31 23:00", 3600),
        ("2026-01-01T01:00+02:00", 3600),
        (f"<t:{NOW - 9}:R>", 9),
    ],
)
def test_times(typed, ago):
    assert moment_of(typed, NOW) == snowflake_at(NOW - ago)


@pytest.mark.parametrize("typed", [f"{MESSAGE}", f"https://discord.com/channels/1/2/{MESSAGE}"])
def test_a_message(typed):
    assert moment_of(typed, NOW) == MESSAGE


@pytest.mark.parametrize("typed", ["", "5", "2 months", "01/02/2025", "yesterday", "2026-01-02"])
def test_what_is_unclear_or_yet_to_come_is_refused(typed):
    with pytest.raises(UserError):
        moment_of(typed, NOW)
