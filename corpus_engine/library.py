"""The corpora that come with Smarg."""

import tomllib
from dataclasses import dataclass
from functools import cache

from corpus_engine.names import find_name
from corpus_engine.readers.files import read
from corpus_engine.readers.reading import Reading
from corpus_engine.shipped import shipped

STARTER = "lighthouse"


@dataclass(frozen=True)
class Entry:
    description: str
    file: str
    author: str | None = None


@cache
def catalogue() -> dict[str, Entry]:
    entries = tomllib.loads(shipped("library.toml").decode())
    return {name: Entry(**fields) for name, fields in entries.items()}


def read_library(name: str) -> Reading:
    name = find_name(name, catalogue(), "library corpus")
    entry = catalogue()[name]
    return read(shipped(f"corpora/{entry.file}"), name).by(entry.author)
