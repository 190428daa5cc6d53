"""The answer to /leaderboard."""

from bot.services.leaderboard import Leaderboard, Place
from bot.storage.tables.scores import BOT_PLAYER, Score
from bot.views.reply import Reply, card, field
from bot.views.text import counted, short

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_RULES = "A point for each right answer in /quiz. Weeks start on Monday, UTC."


def leaderboard(board: Leaderboard) -> Reply:
    if not board.all_time:
        return Reply(
            embed=card("Leaderboard", "Nobody has scored yet. Start with `/quiz`.", _RULES)
        )
    embed = card("Leaderboard", footer=_RULES)
    for title, places in (("This week", board.this_week), ("All time", board.all_time)):
        lines = [_line(place, board.names) for place in places] or ["Nobody has played yet."]
        embed.add_field(name=title, value=field(lines), inline=False)
    if board.own:
        title = f"{short(board.names[board.own.user_id], 32)} against me"
        embed.add_field(name=title, value=_record(board.own), inline=False)
    return Reply(embed=embed)


def _line(place: Place, names: dict[int, str]) -> str:
    name = "🤖 *Smarg*" if place.user_id == BOT_PLAYER else short(names[place.user_id], 24)
    rank = _MEDALS.get(place.rank, f"`{place.rank:>2}`")
    share = place.points / place.played
    return f"{rank} {name} · **{place.points:,}** of {place.played:,} · {share:.0%}"


def _record(score: Score) -> str:
    return (
        f"Beat me in {counted(score.beat_bot, 'round')}, and lost {score.lost_to_bot:,}.\n"
        f"Streak {score.streak:,}, and at best {score.best_streak:,}."
    )
