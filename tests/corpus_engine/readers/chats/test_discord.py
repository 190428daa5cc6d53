from corpus_engine import read
from tests.corpus_engine.readers.helpers import BANNER


def test_a_data_packages_channel_is_put_oldest_first():
    rows = "ID,Timestamp,Contents\n2,2020-01-02 00:00:00+00:00,b\n1,2020-01-01 00:00:00.5+00:00,a"
    reading = read(rows.encode())
    assert (reading.format, reading.is_chat) == ("discord-package-csv", True)
    assert [document.text for document in reading.documents] == ["a", "b"]


def test_an_old_exports_bare_attachments_are_not_text():
    link = "https://cdn.discordapp.com/attachments/1/2/a.png"
    texts = [f"look\n{link}", link, f"see {link}"]
    body = "".join(f"[09-Dec-18 06:28 PM] Ann#1\n{text}\n\n" for text in texts)
    reading = read(f"{BANNER}\nChannel: c\nMessages: 3\n{BANNER}\n\n{body}".encode())
    assert [document.text for document in reading.documents] == ["look", texts[2]]
    assert reading.skipped == {"media placeholder": 1}
