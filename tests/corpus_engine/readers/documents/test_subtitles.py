from unittest.mock import patch

import pytest

from tests.corpus_engine.readers.helpers import (
    THREE_LINES,
    case,
    framed,
    said,
    turns,
)


def test_numbers_times_and_tags_are_dropped():
    assert turns(case("subtitles.srt")) == [
        (None, "Is the oven still on?"),
        (None, "No, I turned it off."),
    ]


@pytest.mark.parametrize(
    "cue", ["<v.loud {name}>{text}</v>", "{name}: {text}", "<v {name}>[sighs] <b>{text}</b>"]
)
def test_webvtt_has_speakers_and_loses_its_notes_and_names_of_cues(cue):
    frame = "NOTE check\n\nid-{minute}\n00:{minute}.000 --> 00:09.000 align:start\n" + cue + "\n"
    assert said(framed(frame, "WEBVTT\n\nSTYLE\n::cue { color: red }\n\n")) == THREE_LINES


def test_one_cue_can_hold_two_speakers_or_just_a_number_or_a_sound():
    cues = [
        "- MIRA: Salt &amp; pepper?\n- Note: no.",
        "42",
        "",
        "[door slams]",
        "A well-\nlit room",
    ]
    text = "".join(f"{n}\n00:00:01,000 --> 00:00:02,000\n{c}\n\n" for n, c in enumerate(cues, 1))
    expected = [("MIRA", "Salt & pepper?"), (None, "Note: no."), (None, "42")]
    for block in range(1, 80):
        with patch("corpus_engine.readers.text_file.BLOCK", block):
            assert said(text) == [*expected, (None, "A well- lit room")]


def test_scrolling_captions_say_each_line_once():
    cues = [" \nis<00:00:01.500><c> it</c>", "is it\n ", "is it\nstill<00:00:02.500><c> on</c>"]
    text = "WEBVTT\n\n" + "".join(f"00:01.000 --> 00:02.000\n{cue}\n\n" for cue in cues)
    assert said(text) == [(None, "is it"), (None, "still on")]
