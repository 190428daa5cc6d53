import json

import pytest

from corpus_engine import ReadOptions, UnreadableFileError, read, read_paths
from corpus_engine.readers.containers import merged
from tests.corpus_engine.readers.helpers import (
    CASES,
    case,
    said,
    turns,
    zipped,
)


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


def day(text, **more):
    return json.dumps(
        [{"type": "message", "user": "U1", "ts": "1714586560.1", "text": text} | more]
    )


EXPORT = {
    "channels.json": json.dumps(
        [{"id": "C1", "name": "café"}, {"id": "C2", "name": "shut", "is_private": True}]
    ),
    "groups.json": '[{"id": "G1", "name": "plans"}]',
    "dms.json": '[{"id": "D01AAAAAA"}]',
    "users.json": '[{"id": "U1", "name": "ann", "profile": {"title": {"text": "secret"}}}]',
    "café/2024-05-01.json": day("public"),
    "plans/notes.txt": "secret",
    **{f"{name}/2024-05-01.json": day(f"secret {name}") for name in ("plans", "shut", "unlisted")},
    **{f"{name}/2024-05-01.json": day(f"secret {name}") for name in ("D01AAAAAA", "mpdm-a--b-1")},
}


@pytest.fixture
def export(tmp_path):
    for name, content in EXPORT.items():
        (tmp_path / "export" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "export" / name).write_text(content, "utf-8")
    return tmp_path / "export"


@pytest.mark.parametrize("path", ["slack", "slack/pantry", "slack/pantry/2024-05-01.json"])
def test_an_export_has_names_and_no_markup(path):
    expected = [("mira", "@tom salt & pepper are in #pantry"), ("tom", "see the recipe")]
    assert turns(merged(read_paths([CASES / path]), "")) == expected
    assert turns(case("slack/pantry/2024-05-01.json")) == expected


def test_only_public_channels_are_read_zipped_or_not(export):
    wrapped = {f"Team export/{name}": content for name, content in EXPORT.items()}
    unmarked = {name.encode().decode("cp437"): content for name, content in EXPORT.items()}
    readings = [read(zipped(files)) for files in (EXPORT, wrapped, unmarked)]
    for reading in [*readings, merged(read_paths([export]), "")]:
        assert (turns(reading), reading.notes) == ([("ann", "public")], ())
        assert reading.skipped["file of a private channel or DM"] == 6


@pytest.mark.parametrize("path", ["plans", "plans/2024-05-01.json", "unlisted", "D01AAAAAA"])
@pytest.mark.parametrize("options", [ReadOptions(), ReadOptions(lines=True, text_column="text")])
def test_a_private_channel_is_refused_even_by_name(export, path, options):
    with pytest.raises(UnreadableFileError, match=r"private channel|as public"):
        read_paths([export / path], options)


@pytest.mark.parametrize("channels", [{}, {"channels.json": '[{"id": "C1", "na'}])
def test_with_no_readable_list_nothing_is_public(channels):
    files = {name: content for name, content in EXPORT.items() if name != "channels.json"}
    with pytest.raises(UnreadableFileError, match="no text to learn"):
        read(zipped(files | channels))


def test_a_dm_is_known_by_its_folder_alone():
    files = {name: content for name, content in EXPORT.items() if name.startswith(("D0", "mpdm"))}
    with pytest.raises(UnreadableFileError, match="private channel or DM: 2"):
        read(zipped(files))


def test_files_that_lie_beside_an_export_are_still_read(export):
    (export / "books").mkdir()
    (export / "books/ann.txt").write_text("a book")
    assert turns(read_paths([export / "books"])[0]) == [("ann", "a book")]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("*very _well_* ~no~ snake_case_name 2*3*4", "very well no snake_case_name 2*3*4"),
        ("`a *b* &lt; c` ```d```", "a *b* < c d"),
        ("&gt; quoted\n&amp;lt; &lt;b&gt;", "quoted\n&lt; <b>"),
        ("<https://a.org/_x_?a&amp;b> <mailto:a@b.org|a@b.org>", "https://a.org/_x_?a&b a@b.org"),
        ("<!channel> <!subteam^S1|@cooks> <@U9|bo> <!date^1^{date}|May 1>", "@cooks @bo May 1"),
    ],
)
def test_markup_becomes_what_was_shown(written, shown):
    assert said(day(written)) == [("U1", shown)]
