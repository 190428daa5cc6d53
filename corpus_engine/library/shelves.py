"""Getting a corpus's text: from Smarg itself, an installed NLTK data folder, or a download."""

import io
import os
import sys
import zipfile
import zlib
from dataclasses import dataclass, field, replace
from http.client import HTTPException
from pathlib import Path
from tempfile import NamedTemporaryFile
from urllib.request import urlopen

from platformdirs import user_cache_path

from corpus_engine.errors import EngineError
from corpus_engine.library.catalogue import Entry, catalogue, find_entry
from corpus_engine.readers.containers import merged
from corpus_engine.readers.files import read
from corpus_engine.readers.reading import Reading
from corpus_engine.shipped import shipped

NLTK_URL = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora"
_SECONDS_TO_WAIT = 20
_MAX_DOWNLOAD_BYTES = 50_000_000


def installed_folders() -> list[Path]:
    """Return the places where NLTK and conda keep their data."""
    prefixes = [sys.prefix, os.environ.get("CONDA_PREFIX"), "/usr", "/usr/local"]
    parents = [Path(top, sub) for top in filter(None, prefixes) for sub in ("", "share", "lib")]
    parents += [Path.home(), *map(Path, filter(None, [os.environ.get("APPDATA")]))]
    named = filter(None, os.environ.get("NLTK_DATA", "").split(os.pathsep))
    return [*map(Path, named), *(parent / "nltk_data" for parent in parents)]


@dataclass(frozen=True)
class Library:
    url: str = NLTK_URL
    cache: Path = field(default_factory=lambda: user_cache_path("smarg"))

    def read(self, name: str) -> Reading:
        """Read a corpus, downloading its package if this is the first time that it is needed."""
        entry = find_entry(name)
        contents = self._contents(entry)
        if not contents:
            raise EngineError(f"NLTK's {entry.package} data has no {entry.name}. Choose another.")
        readings = [read(data, file).by(entry.files[file]) for file, data in contents.items()]
        formats = {reading.format for reading in readings}
        whole = merged(readings, entry.name, formats.pop() if len(formats) == 1 else "prose")
        # Nobody's private words, so there is nothing to confirm.
        return replace(whole, is_chat=False)

    def entries(self) -> dict[str, Entry]:
        """Return the catalogue, with the inaugural addresses as any copy at hand has them."""
        held = self._at_hand(catalogue()["inaugural"])
        return catalogue(frozenset(held) if held else None)

    def _contents(self, entry: Entry) -> dict[str, bytes]:
        """Return those of the entry's files that exist. Older packages lack the newest."""
        if entry.package is None:
            return {file: shipped(f"corpora/{file}") for file in entry.files}
        found = self._at_hand(entry)
        return self._download(entry) if found is None else found

    def _at_hand(self, entry: Entry) -> dict[str, bytes] | None:
        """Return None if the entry's package is neither installed nor downloaded."""
        for folder in (top / "corpora" / str(entry.package) for top in installed_folders()):
            if os.path.isdir(folder):  # noqa: PTH112 - unlike Path's, it takes "forbidden" for "no"
                paths = (folder / file for file in entry.files)
                return {path.name: path.read_bytes() for path in paths if path.is_file()}
            if (found := _unzipped(folder.with_suffix(".zip"), entry)) is not None:
                return found
        return _unzipped(self._cached(entry), entry)

    def _cached(self, entry: Entry) -> Path:
        return self.cache / f"{entry.package}.zip"

    def _download(self, entry: Entry) -> dict[str, bytes]:
        cached = self._cached(entry)
        cure = "Check the network, or install NLTK's data and set NLTK_DATA to its folder."
        try:
            with urlopen(
                f"{self.url.rstrip('/')}/{cached.name}", timeout=_SECONDS_TO_WAIT
            ) as reply:
                data = reply.read(_MAX_DOWNLOAD_BYTES)
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
            raise EngineError(f"Could not download {entry.name} ({cause}). {cure}") from None
        if (found := _unzipped(io.BytesIO(data), entry)) is None:
            raise EngineError(f"The download of {entry.name} was damaged. {cure}")
        try:
            self.cache.mkdir(parents=True, exist_ok=True)
            with NamedTemporaryFile(dir=self.cache, delete=False) as unfinished:
                unfinished.write(data)
            Path(unfinished.name).replace(cached)
        except OSError:
            pass  # with nowhere to keep it, it is downloaded again next time
        return found


def _unzipped(source: Path | io.BytesIO, entry: Entry) -> dict[str, bytes] | None:
    """Return None if there is no sound zip there."""
    try:
        with zipfile.ZipFile(source) as archive:
            names = {f"{entry.package}/{file}": file for file in entry.files}
            return {file: archive.read(n) for n, file in names.items() if n in archive.NameToInfo}
    except (OSError, zipfile.BadZipFile, zlib.error):
        return None
