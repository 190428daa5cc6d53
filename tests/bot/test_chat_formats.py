"""Every kind of chat is confirmed, redacted, told apart by its app and forgotten by date."""

import json

import pytest

from bot.services.ingest import files
from corpus_engine import Document
from corpus_engine.readers.reading import Reading
from tests.bot.helpers import text_of
from tests.corpus_engine.readers.helpers import CASES, zipped

#: The simulated clock starts at midnight on 1 January 2026.
MESSAGES = [
    ("2025-12-30", 1767052800, "member", "old ann@example.org"),
    ("2025-12-30", 1767052801, "Bo", "also old"),
    ("2025-12-31", 1767139200, "Bo", "new"),
]


def lines(frame, before=""):
    return (before + "".join(frame.format(*message) for message in MESSAGES)).encode()


def slack():
    def message(time, name, text):
        return {"type": "message", "user": f"U{name.upper()}", "ts": f"{time}.0001", "text": text}

    users = [{"id": f"U{name.upper()}", "name": name} for name in ("member", "Bo")]
    contents = {
        "users.json": users,
        "channels.json": [{"id": "C1", "name": "pantry"}],
        "groups.json": [{"id": "G1", "name": "plans"}],
        "pantry/2025-12-30.json": [message(*each[1:]) for each in MESSAGES],
        "plans/2025-12-30.json": [message(1767052802, "Bo", "private")],
    }
    return zipped({name: json.dumps(value) for name, value in contents.items()})


def messenger():
    listed = [{"senderName": n, "timestamp": 1000 * t, "text": said} for _, t, n, said in MESSAGES]
    return json.dumps({"participants": ["member", "Bo"], "messages": listed}).encode()


#: Each with the name that a member's namesake is shown by.
CHATS = {
    "irc": (lines("{0} 00:00:00\t{2}\t{3}\n"), "member (IRC)"),
    "line": (lines("\n{0}(Tue)\n00:00\t{2}\t{3}\n", "[LINE] Chat\n"), "member (LINE)"),
    "slack": (slack(), "member (Slack)"),
    "messenger": (messenger(), "member (Messenger)"),
    "whatsapp": (lines("{0}, 00:00 - {2}:{3}\n"), "member (WhatsApp)"),
    "log": (lines("{2} ({0} 00:00): {3}\n"), "member"),
    "subtitles": (lines("\n00:01.000 --> 00:02.000\n<v {2}>{3}\n", "WEBVTT\n"), "member"),
}


@pytest.mark.parametrize("kind", CHATS)
async def test_a_chat_is_guarded(server, kind):
    data, namesake = CHATS[kind]
    await server.listen()
    await server.say("said here")
    assert "Learn this chat?" in text_of(await server.train(data))
    assert await server.held() == ["said here"]
    await server.upload(data, "upload")
    assert await server.held() == ["also old", "new", "old", "said here"]
    assert "already" in text_of(await server.train(data))

    assert await server.export() == ["said here"]
    await server.confirm("forget member", author=namesake)
    assert await server.held() == ["also old", "new", "said here"]

    question, _ = await server.confirm("forget since", when="2025-12-30T12:00")
    is_undated = kind == "subtitles"
    assert ("spared: **upload**" in question) == is_undated
    assert await server.held() == ["also old", *["new"] * is_undated]


def as_lines(name, author=None):
    texts = filter(None, (CASES / name).read_text().split("\n"))
    return [Document(text, author) for text in texts]


async def store_as(server, monkeypatch, documents):
    """Store a source as it was read before its format was known."""
    with monkeypatch.context() as patched:
        patched.setattr(files, "read", lambda *_: Reading("old", "lines", documents))
        await server.train(b"old")


SPOKEN = ["is the oven still on", "no, I turned it off", "thank you"]


async def spoken(server):
    return [text.replace(" ,", ",") for text in await server.held()]


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize("name", ["irc.log", "line.txt", "whatsapp-no-space.txt"])
async def test_training_again_replaces_a_log_that_was_learned_with_its_frame(
    server, monkeypatch, name, is_zipped
):
    await store_as(server, monkeypatch, as_lines(name, "chat" if is_zipped else None))
    data = (CASES / name).read_bytes()
    await server.upload(zipped({"chat.txt": data}) if is_zipped else data)
    assert await spoken(server) == SPOKEN


async def test_and_a_table_that_was_learned_without_its_speakers(server, monkeypatch):
    await store_as(server, monkeypatch, [Document(text) for text in SPOKEN])
    await server.train((CASES / "speaker-key.json").read_bytes())
    assert (await spoken(server), sorted(await server.authors())) == (SPOKEN, ["AB", "CD"])


async def test_slack_messages_that_were_stored_with_their_markup_are_known(server, monkeypatch):
    data = (CASES / "slack/pantry/2024-05-01.json").read_bytes()
    stored = [Document(item["text"], item["user"], float(item["ts"])) for item in json.loads(data)]
    await store_as(server, monkeypatch, stored)
    assert "every message in that file" in text_of(await server.train(data))


async def test_an_unreadable_file_is_named_as_text(server):
    report = text_of(await server.train(zipped({"a.txt": "hello", "*b*.json": '[{"text"'})))
    assert "unreadable file: 1" in report
    assert r"\*b\*.json in upload is not valid JSON" in report
