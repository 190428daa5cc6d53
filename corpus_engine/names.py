"""Names as people type them."""

import unicodedata
from collections.abc import Collection
from difflib import get_close_matches

from corpus_engine.errors import EngineError

MAX_NAME_LENGTH = 100
_LISTED = 5


def tidy_name(typed: str) -> str:
    """Return a name as it is kept, or nothing if none of it would show."""
    name = unicodedata.normalize("NFC", " ".join(typed.split())[:MAX_NAME_LENGTH]).strip()
    return name if is_visible(name) else ""


def is_visible(text: str) -> bool:
    """Whether a text holds more than spaces, controls and zero-width characters."""
    return any(mark.isprintable() and mark != " " for mark in text)


def folded(name: str) -> str:
    """Return what two spellings of one name have in common."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def find_name(typed: str, names: Collection[str], kind: str) -> str:
    """Return the name as it is spelled in `names`, ignoring case and spaces around it."""
    if typed in names:
        return typed
    wanted = folded(typed[: 2 * MAX_NAME_LENGTH])
    for name in names:
        if folded(name) == wanted:
            return name
    problem = f"There is no {kind} called “{typed}”."
    if not names:
        raise EngineError(f"{problem} The text that was learned names none.")
    close = get_close_matches(typed, names) if len(names) > _LISTED else []
    raise EngineError(f"{problem} Try one of: {', '.join(close or list(names)[:_LISTED])}.")
