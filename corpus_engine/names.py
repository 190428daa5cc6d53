"""Finding the name that someone meant."""

from collections.abc import Collection
from difflib import get_close_matches

from corpus_engine.errors import EngineError

_LISTED = 5


def find_name(typed: str, names: Collection[str], kind: str) -> str:
    """Return the name as it is spelled in `names`, ignoring case and spaces around it."""
    if typed in names:
        return typed
    wanted = typed.strip().casefold()
    for name in names:
        if name.casefold() == wanted:
            return name
    problem = f"There is no {kind} called “{typed}”."
    if not names:
        raise EngineError(f"{problem} The text that was learned names none.")
    close = get_close_matches(typed, names) if len(names) > _LISTED else []
    raise EngineError(f"{problem} Try one of: {', '.join(close or list(names)[:_LISTED])}.")
