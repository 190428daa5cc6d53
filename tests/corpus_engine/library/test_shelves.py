import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from corpus_engine import Document, EngineError
from corpus_engine.library import shelves
from corpus_engine.library.catalogue import STARTER, catalogue
from corpus_engine.library.shelves import Library

SPEECHES = {"1797-Adams.txt": "Father.", "1825-Adams.txt": "Son."}
EXPECTED = [Document("Father.", "John Adams"), Document("Son.", "John Quincy Adams")]


def write_package(folder):
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / "inaugural.zip", "w") as archive:
        for name, text in SPEECHES.items():
            archive.writestr(f"inaugural/{name}", text)


@pytest.fixture(autouse=True)
def only_this_folder_is_installed(tmp_path, monkeypatch):
    monkeypatch.setenv("NLTK_DATA", str(tmp_path / "nltk_data"))
    named = shelves.installed_folders()[:1]
    monkeypatch.setattr(shelves, "installed_folders", lambda: named)


@pytest.fixture
def offline(tmp_path):
    return Library("http://127.0.0.1:9", tmp_path / "cache")


@pytest.fixture
def online(tmp_path):
    write_package(tmp_path / "site")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield Library(f"http://127.0.0.1:{server.server_port}", tmp_path / "cache")
        server.shutdown()


def test_the_starters_read_whole_and_are_marked_as_fiction(offline):
    starters = [entry for entry in catalogue().values() if entry.package is None]
    for entry in starters:
        reading = offline.read(entry.name)
        assert reading.authors().total() == len(reading.documents) > 0
        assert not reading.skipped
        assert not reading.is_chat
        assert "model-written fiction" in entry.description
    assert [total > 100 for total in offline.read(STARTER).authors().values()] == [True] * 5


def test_a_package_is_downloaded_once_and_then_kept(online, offline):
    assert online.read("inaugural").documents == EXPECTED
    assert offline.read("Inaugural-John-Adams").documents == EXPECTED[:1]


def test_an_installed_copy_is_used_zipped_or_not(offline, tmp_path):
    corpora = tmp_path / "nltk_data/corpora"
    write_package(corpora)
    assert offline.read("inaugural").documents == EXPECTED
    (corpora / "udhr2").mkdir()
    (corpora / "udhr2/sco.txt").write_text("Aw human sowels")
    assert offline.read("udhr-sco").documents == [Document("Aw human sowels")]
    with pytest.raises(EngineError, match="has no udhr-zzz"):
        offline.read("udhr-zzz")


def test_with_no_network_the_message_says_so(offline):
    with pytest.raises(EngineError, match=r"Could not download .* Check the network"):
        offline.read("gutenberg-austen")


def test_a_damaged_download_is_not_kept_and_a_damaged_cache_is_replaced(online, tmp_path):
    (tmp_path / "site/gutenberg.zip").write_text("<html>Log in to this network</html>")
    with pytest.raises(EngineError, match="damaged"):
        online.read("gutenberg")
    assert not online.cache.exists()
    online.cache.mkdir()
    (online.cache / "inaugural.zip").write_text("half")
    assert online.read("inaugural").documents == EXPECTED


def test_the_addresses_are_described_by_what_the_installed_copy_holds(offline, tmp_path):
    assert offline.entries() == catalogue()
    write_package(tmp_path / "nltk_data/corpora")
    listed = offline.entries()
    assert listed["inaugural"].description.endswith("2 of them, from 1797 to 1825")
    assert [name for name in listed if name.startswith("inaugural-")] == [
        "inaugural-john-adams",
        "inaugural-john-quincy-adams",
    ]
