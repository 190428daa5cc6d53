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

from corpus_engine import ReadOptions, UnreadableFileError, read, read_paths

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
BANNER = "=" * 62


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


WRITERS = {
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


@pytest.mark.parametrize("write", [exporter_text, android, ios])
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


def test_a_gutenberg_book_loses_its_licence_and_credits():
    book = (
        "Title: T\n\n*** START OF THE PROJECT GUTENBERG EBOOK T ***\n\nProduced by A and\nB.\n\n"
        "It was\ndark.\n\nThe end.\n\nEnd of Project Gutenberg's T\n\n*** END ***\nTerms"
    )
    assert [document.text for document in read(book.encode()).documents] == [
        "It was dark.",
        "The end.",
    ]


def test_a_data_packages_channel_is_put_oldest_first():
    rows = "ID,Timestamp,Contents\n2,2020-01-02 00:00:00+00:00,b\n1,2020-01-01 00:00:00.5+00:00,a"
    reading = read(rows.encode())
    assert (reading.format, reading.is_chat) == ("discord-package-csv", True)
    assert [document.text for document in reading.documents] == ["a", "b"]


def test_an_unquoted_tsv_keeps_its_quotes_and_bots_are_counted():
    reading = read(b'author\ttext\tbot\nAnn\t"well" no\t\nB\tbeep\tTRUE')
    assert (reading.documents[0].text, reading.skipped) == ('"well" no', {"from a bot": 1})


def test_a_named_column_must_exist():
    with pytest.raises(UnreadableFileError, match="no column called “who”"):
        read(b"a,text\n1,hi", "t.csv", ReadOptions(author_column="who"))


def test_real_exports_give_their_expected_results(formats):
    for name, expected in json.loads((formats / "expected.json").read_text()).items():
        [reading] = read_paths([formats / name])
        text = "\n".join(document.text for document in reading.documents)
        assert expected["messages"] in (None, len(reading.documents)), name
        assert reading.authors() == {k: v for k, v in expected["authors"].items() if k}, name
        assert [part for part in expected["must_contain"] if part not in text] == []
        assert [part for part in expected["must_not_contain"] if part in text] == []


def test_a_list_of_texts_inside_a_message_is_not_taken_for_the_messages():
    message = {"replies": [{"text": "inner"}], "text": "outer", "from": "Ann"}
    reading = read(json.dumps({"posts": [message] * 2}).encode())
    assert [(document.author, document.text) for document in reading.documents] == [
        ("Ann", "outer")
    ] * 2


def said(text, name="upload"):
    return [(document.author, document.text) for document in read(text.encode(), name).documents]


@pytest.mark.parametrize(
    "header",
    [
        "21:05, 02/01/2024 - ",
        "[21:05, 02/01/2024] ",
        "2024-01-02 09 h 05 - ",
        "2024년 1월 2일 오후 9:05 - ",
        "02/01/2016, 21:05:11: ",
        "Jan 2, 2015, 9:05 PM - ",
        "2/1/24, 9:05 p. m. - ",
    ],
)
def test_whatsapp_in_any_locale_keeps_what_people_really_type(header):
    texts = ["a: b", "ok <needs credit>", "meet here: https://maps.google.com/?q=1,2"]
    texts.append("plan\n3.2.24 12:00 - Lunch: at Joe")
    messages = [('Robert "Bob" Lee', text) for text in texts]
    assert said("".join(f"{header}{name}: {text}\n" for name, text in messages)) == messages


@pytest.mark.parametrize(
    "text",
    [
        "[2024-01-02 09:05:11] <ann> note: hi\n[2024-01-02 09:05:12] <bob> ok",
        "2024-01-02 09:05:11 - INFO: up\n2024-01-02 09:05:12 - ERROR: down",
        "<b>Hello</b>\na<b and c>d",
        "<!-- draft -->\nwords",
        "notes\ntext, time\nand more",
    ],
)
def test_logs_and_notes_are_plain(text):
    assert said(text, "a.txt") == [(None, line) for line in text.split("\n")]


def test_every_list_in_a_json_file_is_read():
    assert said('{"a": [{"text": "x"}], "b": {"c": [{"text": "y"}]}}') == [(None, "x"), (None, "y")]


def test_a_title_is_not_a_header_and_a_stray_quote_merges_no_rows():
    assert said("Review,,\nauthor,text,date\nAnn,hi,x", "a.csv") == [("Ann", "hi")]
    assert said('author\ttext\nAnn\t"well\nCy\tit is 5"') == [("Ann", '"well'), ("Cy", 'it is 5"')]
    for table in ("line,speaker,words\n1,Ann,hi\n2,Bo,no", "Ann,hello\nBob,text\nCy,bye"):
        with pytest.raises(UnreadableFileError, match="no column that looks like text"):
            said(table, "a.csv")


def test_gutenbergs_licence_goes_from_html_too():
    start, end = (
        f"\n\n*** {edge} OF THE PROJECT GUTENBERG EBOOK ***\n\n" for edge in ("START", "END")
    )
    page = f"<html><pre>Terms{start}</pre><p>The book.</p><pre>{end}Terms</pre>"
    assert said(page) == [(None, "The book.")]


def test_brackets_in_a_text_are_not_nesting():
    texts = ['\\"[{' * 40_000, "\\", "[" * 200]
    assert said(json.dumps([{"text": text} for text in texts])) == [(None, text) for text in texts]


def test_an_old_exports_bare_attachments_are_not_text():
    link = "https://cdn.discordapp.com/attachments/1/2/a.png"
    texts = [f"look\n{link}", link, f"see {link}"]
    body = "".join(f"[09-Dec-18 06:28 PM] Ann#1\n{text}\n\n" for text in texts)
    reading = read(f"{BANNER}\nChannel: c\nMessages: 3\n{BANNER}\n\n{body}".encode())
    assert [document.text for document in reading.documents] == ["look", texts[2]]
    assert reading.skipped == {"media placeholder": 1}


def test_slacks_notices_and_bots_are_counted():
    messages = [
        {"subtype": "channel_join", "text": "<@U1> has joined the channel"},
        {"subtype": "bot_message", "text": "beep"},
        {"subtype": "thread_broadcast", "text": "hi"},
    ]
    reading = read(
        json.dumps([m | {"user": "U1", "ts": "1700000000.1"} for m in messages]).encode()
    )
    assert [document.text for document in reading.documents] == ["hi"]
    assert reading.skipped == {"system line": 1, "from a bot": 1}


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
def test_messengers_bytes_become_text_again(encoding):
    name, text = (cell.encode().decode(encoding) for cell in ("Zoë", "déjà 😀"))
    message = {"sender_name": name, "timestamp_ms": 1_700_000_000_000, "content": text}
    assert said(json.dumps({"messages": [message]})) == [("Zoë", "déjà 😀")]


@pytest.mark.parametrize(
    "corpus",
    [
        "\tIt/pps is/bez 1/2/cd off/rp ,/, ``/`` Ann/np-tl ''/'' said/vbd ./.\n\nNo/rb ./.",
        "====\n\n[ It/PRP ]\nis/VBZ 1\\/2/CD off/RP ,/, ``/``\n[ Ann/NNP ]\n"
        "''/'' said/VBD ./.\n\nNo/RB ./.",
    ],
)
def test_words_lose_their_tags(corpus):
    assert said(corpus) == [(None, 'It is 1/2 off, "Ann" said.'), (None, "No.")]


@pytest.mark.parametrize("header", ["1/2/24, 9:05 - ", "[01.02.24, 09:05:00] "])
def test_a_no_break_space_in_a_header_merges_no_messages(header):
    line = f"{header}Ann: hi\n"
    assert said(line + line.replace(" ", "\xa0") + line) == [("Ann", "hi")] * 3


def test_paths_are_not_tagged_words():
    assert said("src/main\ndocs/api and/or") == [(None, "src/main"), (None, "docs/api and/or")]
