import pytest

from tests.corpus_engine.readers.helpers import THREE_LINES, case, framed, said, turns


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


@pytest.mark.parametrize("header", ["1/2/24, 9:05 - ", "[01.02.24, 09:05:00] "])
def test_a_no_break_space_in_a_header_merges_no_messages(header):
    line = f"{header}Ann: hi\n"
    assert said(line + line.replace(" ", "\xa0") + line) == [("Ann", "hi")] * 3


def test_a_notice_with_a_name_goes_and_a_members_own_brackets_stay():
    assert turns(case("whatsapp-notices.txt")) == [
        THREE_LINES[0],
        ("Tom", "<sigh>"),
        THREE_LINES[1],
    ]


def test_a_name_needs_no_space_after_it():
    assert turns(case("whatsapp-no-space.txt")) == THREE_LINES
    mixed = framed("21/05/2024, 18:{minute} - {name}: {text}").replace(": thank", ":thank")
    assert said(mixed) == THREE_LINES


def test_placeholders_go_in_any_language():
    kept = ["<Big sigh>", "<posts on social media>", *["<hugs>"] * 3]
    gone = ["<Médias omis>", "<Без медиафайлов>", "<メディアなし>", "<Video note omitted>"]
    gone += ["<Nid oes cyfryngau>"] * 3 + ["Messages disappear after 7 days. Tap to change."]
    chat = "".join(f"21/05/2024, 18:02 - Tom: {text}\n" for text in kept + gone)
    assert said(chat) == [("Tom", text) for text in kept]
