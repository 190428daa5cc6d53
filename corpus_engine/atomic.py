"""Replacing a file in one step."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from corpus_engine.errors import EngineError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the path's place only once the block has written all of it."""
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must stay what it is
            with path.open("wb") as file:
                yield file
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".smarg-{secrets.token_hex(8)}.part")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise EngineError(f"Cannot write {path}: {error.strerror}.") from None
