"""What the library has. It ships the starter corpora, and only the names of the public ones."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache

from corpus_engine.names import find_name
from corpus_engine.shipped import shipped

STARTER = "lighthouse"
_UDHR_CODE = re.compile(r"udhr-(\w{3,20})", re.ASCII)


@dataclass(frozen=True)
class Entry:
    name: str
    description: str
    #: The NLTK data package that holds the files, or None if they come with Smarg.
    package: str | None
    #: Each file's name, and the author of any text in it that names none.
    files: dict[str, str | None]


@cache
def catalogue(held: frozenset[str] | None = None) -> dict[str, Entry]:
    """`held` names the inaugural addresses in the copy at hand, since older copies have fewer."""
    listed = tomllib.loads(shipped("library.toml").decode())
    entries = [
        Entry(name, fields["description"], None, {fields["file"]: fields.get("author")})
        for name, fields in listed["starters"].items()
    ]
    books = [
        Entry(
            f"gutenberg-{key}",
            f"{author['name']}: {author['works']}",
            "gutenberg",
            {f"{key}-{file}.txt": author["name"] for file in author["files"]},
        )
        for key, author in listed["gutenberg"].items()
    ]
    addresses = {
        president: {f"{stem}.txt": president for stem in stems if not held or f"{stem}.txt" in held}
        for president, stems in listed["inaugural"].items()
    }
    speeches = [
        Entry(
            "inaugural-" + "-".join(re.findall(r"\w+", president.lower())),
            f"{president}'s inaugural address{'es' * (len(files) > 1)}",
            "inaugural",
            dict(files),
        )
        for president, files in addresses.items()
        if files
    ]
    years = sorted(file[:4] for entry in speeches for file in entry.files)
    span = f": {len(years)} of them, from {years[0]} to {years[-1]}" if held else ""
    entries += [
        _together(books, "Classic books, by author"),
        _together(speeches, f"US inaugural addresses, by president{span}"),
        *books,
        *(_udhr(code, language) for code, language in listed["udhr"].items()),
        *speeches,
    ]
    return {entry.name: entry for entry in entries}


def find_entry(name: str) -> Entry:
    """Return a listed corpus, or the Declaration in any language that NLTK has a code for."""
    if name not in catalogue() and (code := _UDHR_CODE.fullmatch(name)):
        return _udhr(code[1], code[1])
    return catalogue()[find_name(name, catalogue(), "library corpus")]


def _udhr(code: str, language: str) -> Entry:
    description = f"The Universal Declaration of Human Rights in {language}"
    return Entry(f"udhr-{code}", description, "udhr2", {f"{code}.txt": None})


def _together(entries: list[Entry], description: str) -> Entry:
    package = entries[0].package
    files = {file: author for entry in entries for file, author in entry.files.items()}
    return Entry(str(package), description, package, dict(sorted(files.items())))
