"""Failures of the database that come from its surroundings, and not from a bug."""

_FULL = "My disk is full or failing, so I could not save that. Tell whoever hosts me."
_LOCKED = "Another program has my database locked, so I could not save that. Try again soon."
_DAMAGED = "Part of my database is damaged. Tell whoever hosts me to restore a backup."
# A quota or a limit on file size is an I/O error to SQLite.
_CAUSES = {"FULL": _FULL, "IOERR": _FULL, "BUSY": _LOCKED, "CORRUPT": _DAMAGED, "NOTADB": _DAMAGED}


def cause_of(error: BaseException) -> str | None:
    """Return the cause and its cure, in words fit for a member."""
    name: str = getattr(error, "sqlite_errorname", "")
    return _CAUSES.get(name.removeprefix("SQLITE_").partition("_")[0])


def is_damage(error: BaseException) -> bool:
    return cause_of(error) == _DAMAGED


def may_pass(error: BaseException) -> bool:
    return cause_of(error) in (_FULL, _LOCKED)
