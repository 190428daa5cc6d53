"""Paths as they are typed, where `-` is standard input or output."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO

from cyclopts import Parameter, Token

from bot.errors import UserError
from corpus_engine.atomic import replacing
from corpus_engine.readers.options import STDIN


def _path(_kind: object, tokens: Sequence[Token]) -> Path:
    """pathlib would turn ./- into -."""
    path = Path(tokens[0].value)
    return path.absolute() if path == STDIN and tokens[0].value != "-" else path


_TYPED = Parameter(converter=_path)
OnePath = Annotated[Path, _TYPED]
Destination = Annotated[Path, _TYPED, Parameter(alias="-o")]
Paths = Annotated[
    Path,
    Parameter(
        help="Files, folders, saved models, library:NAME, or - for standard input.",
        converter=_path,
        required=True,
        allow_leading_hyphen=False,
    ),
]


def check_one_stdin(*paths: Path | None) -> None:
    if paths.count(STDIN) > 1:
        raise UserError("Standard input can be read only once, so give - for only one path.")


def check_is_no_input(output: Path, paths: Iterable[Path]) -> None:
    if output != STDIN and os.path.realpath(output) in map(os.path.realpath, paths):
        raise UserError(f"{output} is one of the inputs. Choose another --output.")


@contextmanager
def destination(path: Path) -> Iterator[BinaryIO]:
    """Yield standard output, or a file that is put in place only if the block succeeds."""
    if path == STDIN:
        yield sys.stdout.buffer
    else:
        with replacing(path) as file:
            yield file
