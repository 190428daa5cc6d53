"""Whatever an exporter writes, reading gives back the messages that went in."""

import csv
import io
import json
from contextlib import suppress
from html import escape
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_engine import UnreadableFileError, read, read_paths
from tests.corpus_engine.readers.helpers import BANNER, said

LINE = st.text("abé好😀 ,;:\t\"'<>&[]{}-=1", max_size=20).map(lambda middle: f"x{middle}y")
MESSAGES = st.lists(
    st.tuples(
        st.sampled_from(["Ann", "Dr. Bo", "Zoë#12", "+1 555 0100"]),
        st.lists(LINE, min_size=1, max_size=3).map("\n".join),
    ),
    min_size=1,
    max_size=6,
)
SAVED_AS = st.tuples(
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.sampled_from(["\n", "\r\n"])
)


def table(header, rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()


def exporter_json(messages):
    def message(name, text, kind="Default", bot=False):
        author = {"id": "7", "name": name, "isBot": bot}
        return {"id": "1", "type": kind, "timestamp": "x", "content": text, "author": author}

    noise = [
        message("Ann", "Pinned a message.", "ChannelPinnedMessage"),
        message("B", "beep", bot=True),
    ]
    return json.dumps({"guild": {}, "messages": noise + [message(*each) for each in messages]})


def exporter_text(messages):
    entries = [("Ann", "Joined the server."), ("Ann", "{Attachments}\nhttps://a.org"), *messages]
    body = "".join(
        f"[1/2/2024 9:05 PM] {n} (pinned)\n{t}\n\n{{Reactions}}\n👍\n\n" for n, t in entries
    )
    footer = f"{BANNER}\nExported 9 message(s)\n{BANNER}\n"
    return f"{BANNER}\nGuild: G\nChannel: c\n{BANNER}\n\n{body}{footer}"


def telegram(messages):
    shared = {"id": 1, "date": "2024-01-02T09:00:00"}
    listed = [shared | {"type": "service", "text": ""}] + [
        shared
        | {"type": "message", "from": name, "text": [text[0], {"type": "bold", "text": text[1:]}]}
        for name, text in messages
    ]
    return json.dumps({"name": "chat", "messages": listed}, indent=1, ensure_ascii=False)


def android(messages):
    noise = ['You changed the subject to "a: b"', "Ann: <Media omitted>", "Ann: POLL:\nWhy?"]
    lines = noise + [f"{name}: {text} <This message was edited>" for name, text in messages]
    return "".join(f"1/2/24, 9:05\u202fPM - {line}\n" for line in lines)


def ios(messages):
    noise = "[01.02.24, 09:05:00] Ann: \u200eAnn joined\n"
    noise += "\u200e[01.02.24, 09:05:00] Ann: a.pdf \u200ex\n"
    return noise + "".join(f"[01.02.24, 09:05:01] {name}: {text}\n" for name, text in messages)


def line_app(messages):
    cells = ((name, '"' + t.replace('"', '""') + '"' if "\n" in t else t) for name, t in messages)
    return "[LINE] Chat\n\n2024/05/01(Wed)\n" + "".join(f"18:02\t{n}\t{t}\n" for n, t in cells)


def slack(messages):
    return json.dumps(
        [
            {"type": "message", "user": f"U{name}", "user_profile": {"real_name": name}}
            | {"ts": f"1714586560.{at:06}", "text": escape(text, quote=False)}
            for at, (name, text) in enumerate(messages)
        ]
    )


def messenger(messages):
    listed = [
        {"sender_name": name, "timestamp_ms": 1714586560000 + at, "content": text}
        for at, (name, text) in enumerate(messages)
    ]
    return json.dumps({"messages": listed[::-1]}, ensure_ascii=False).encode().decode("latin-1")


WRITERS = {
    "line": line_app,
    "slack": slack,
    "messenger": lambda messages: json.dumps(json.loads(messenger(messages))),
    "discord-chat-exporter-json": exporter_json,
    "discord-chat-exporter-txt": exporter_text,
    "discord-chat-exporter-csv": lambda messages: table(
        ["AuthorID", "Author", "Date", "Content", "Attachments", ""],
        [
            ["7", name, "?", text, "", ""]
            for name, text in [("Ann", "Started a thread."), *messages]
        ],
        ";",
    ),
    "telegram": telegram,
    "whatsapp": android,
    "whatsapp, from iOS": ios,
    "csv": lambda messages: "My chat,,\n\n" + table(["User Name", "MESSAGE"], [[], *messages]),
    "tsv": lambda messages: table(["speaker", "line"], messages, "\t"),
    "json": lambda messages: json.dumps(
        {"data": [{"body": text, "user": {"username": name}} for name, text in messages]}
    ),
    "jsonl": lambda messages: "\n".join(json.dumps({"From": n, "Text": t}) for n, t in messages),
}


@pytest.mark.parametrize("kind", WRITERS)
@given(messages=MESSAGES, saved_as=SAVED_AS)
def test_messages_survive_their_format_whatever_the_file_is_called(kind, messages, saved_as):
    encoding, newline = saved_as
    reading = read(WRITERS[kind](messages).replace("\n", newline).encode(encoding), "upload")
    assert reading.format == kind.partition(",")[0]
    assert [(document.author, document.text) for document in reading.documents] == messages


@pytest.mark.parametrize("write", [exporter_text, android, ios, line_app])
@given(messages=MESSAGES, block=st.integers(1, 90))
def test_a_message_may_span_the_blocks_that_a_file_is_read_in(write, messages, block):
    with patch("corpus_engine.readers.text_file.BLOCK", block):
        assert said(write(messages)) == messages


@pytest.mark.parametrize("kind", WRITERS)
@given(messages=MESSAGES, cut=st.integers(0, 600), gap=st.integers(0, 600))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(kind, messages, cut, gap):
    text = WRITERS[kind](messages)
    with suppress(UnreadableFileError):
        assert read((text[:cut] + text[cut + gap :]).encode()).documents


@given(st.lists(LINE.map(lambda line: " ".join(line.split())), min_size=1, max_size=5))
def test_markup_is_dropped(paragraphs):
    page = "".join(f"<p>{escape(p[0])}<b>{escape(p[1:])}</b>" for p in paragraphs)
    page = f"<!DOCTYPE html><title>T</title><script>let a = '<p>no'</script><body>{page}<!-- no -->"
    corpus = "".join(
        f"<DOC><DOCNO>1</DOCNO><TEXT>\n{escape(p)}\n</TEXT></DOC>\n" for p in paragraphs
    )
    for text in (page, corpus):
        assert [document.text for document in read(text.encode()).documents] == paragraphs


@pytest.mark.parametrize(
    "text",
    ["<ann> try </b> there\n<bob> ok", "hello, message\nhi, you", "[Chapter 1]\n12/25/20 was cold"],
)
def test_plain_text_that_resembles_a_format_is_still_plain(text):
    assert [document.text for document in read(text.encode(), "a.txt").documents] == text.split(
        "\n"
    )


def test_real_exports_give_their_expected_results(formats):
    for name, expected in json.loads((formats / "expected.json").read_text()).items():
        [reading] = read_paths([formats / name])
        text = "\n".join(document.text for document in reading.documents)
        assert expected["messages"] in (None, len(reading.documents)), name
        assert reading.authors() == {k: v for k, v in expected["authors"].items() if k}, name
        assert [part for part in expected["must_contain"] if part not in text] == []
        assert [part for part in expected["must_not_contain"] if part in text] == []


@pytest.mark.parametrize(
    "text",
    [
        "<b>Hello</b>\na<b and c>d",
        "<!-- draft -->\nwords",
        "notes\ntext, time\nand more",
    ],
)
def test_notes_are_plain(text):
    assert said(text, "a.txt") == [(None, line) for line in text.split("\n")]
