"""Failures of the database that come from its surroundings, and not from a bug."""

from enum import Enum


class Failure(Enum):
    """Each has its cause and its cure, in words fit for a member."""

    DISK = "My disk is full or failing, so I could not save that. Tell whoever hosts me."
    LOCKED = "Another program has my database locked, so I could not save that. Try again soon."
    DAMAGED = "Part of my database is damaged. Tell whoever hosts me to restore a backup."


_BY_CODE = {
    "FULL": Failure.DISK,
    "IOERR": Failure.DISK,  # which is what a quota or a limit on file size gives
    "BUSY": Failure.LOCKED,
    "CORRUPT": Failure.DAMAGED,
    "NOTADB": Failure.DAMAGED,
}


def explanation_of(error: BaseException) -> str | None:
    return failure.value if (failure := _failure_of(error)) else None


def is_damage(error: BaseException) -> bool:
    return _failure_of(error) is Failure.DAMAGED


def is_temporary(error: BaseException) -> bool:
    return _failure_of(error) in (Failure.DISK, Failure.LOCKED)


def _failure_of(error: BaseException) -> Failure | None:
    name: str = getattr(error, "sqlite_errorname", "")
    return _BY_CODE.get(name.removeprefix("SQLITE_").partition("_")[0])
