"""Making users' text safe to show, and short enough to send."""

import re
from collections.abc import Sequence
from itertools import accumulate

from corpus_engine.wording import isolated

CONTENT_LIMIT, FIELD_LIMIT = 2000, 1024

_MARKDOWN = re.compile(
    r"""(?P<link> https?://(?:[^\s<>()"] | \(\w*\))+ (?<![.,:;!?'*|~`\\]) )
      | (?P<kept> <(?:@[!&]?|\#|a?:\w+:)\d+> | <t:-?\d+(?::\w)?> )
      | (?P<indent> ^[ ]*(?:\d+(?=[.)]\s))? ) (?P<opener> [-+\#>] | (?<=\d)[.)] )
      | [\\*_~`|\[<]""",
    re.VERBOSE | re.MULTILINE,
)
# A word in the blocks of Unicode that hold Hebrew, Arabic and the scripts like them.
_WORD = r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]++"
_RIGHT_TO_LEFT = re.compile(rf"{_WORD}(?: {_WORD})*+")


def plain(text: str) -> str:
    """Escape Markdown. Mentions and custom emoji stay as they are, and links get no preview."""
    return _MARKDOWN.sub(_escaped, text)


def _escaped(match: re.Match[str]) -> str:
    if match["link"]:
        return f"<{match['link']}>"
    return match["kept"] or f"{match['indent'] or ''}\\{match['opener'] or match[0]}"


def length(text: str) -> int:
    """Count as the stricter of Discord's clients does, in UTF-16 units."""
    return len(text.encode("utf-16-le", "replace")) // 2


def clip(text: str, limit: int) -> str:
    """Shorten a text to the limit, at a space if there is one near the end."""
    if length(text) <= limit:
        return text
    kept = text.encode("utf-16-le", "replace")[: 2 * (limit - 1)].decode("utf-16-le", "ignore")
    whole_words = kept.rpartition(" ")[0]
    return (whole_words if len(whole_words) > 0.8 * len(kept) else kept).rstrip("\\") + "…"


def short(text: str, limit: int = 40) -> str:
    """Show users' text inside a line. Use this for any that stands beside a figure."""
    return isolated(plain(clip(" ".join(text.split()), limit)))


def prose(text: str) -> str:
    """Show a sentence of the bot's own, which may quote users' text anywhere in it."""
    return _RIGHT_TO_LEFT.sub(lambda run: isolated(run[0]), plain(text))


def token(text: str) -> str:
    """The same for a token in a list, where a bare full stop would pass for a separator."""
    return short(text) if any(map(str.isalnum, text)) else f"“{short(text)}”"


def quote(text: str, limit: int = 500) -> str:
    return "> " + isolated(clip(plain(" ".join(text.split())), limit))


def listing(items: Sequence[str], total: int, separator: str, limit: int) -> str:
    """Join as many items as fit, and say how many of `total` are left out."""
    widths = accumulate(length(item) + length(separator) for item in items)
    fitting = sum(width <= limit + length(separator) for width in widths)
    for shown in range(fitting, 0, -1):
        rest = [f"and {total - shown:,} more"] if shown < total else []
        if length(text := separator.join([*items[:shown], *rest])) <= limit:
            return text
    return f"{total:,} in all"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def bar(fraction: float, width: int = 12) -> str:
    filled = round(fraction * width)
    return "█" * filled + "░" * (width - filled)
