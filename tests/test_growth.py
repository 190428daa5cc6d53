"""No text may cost more than its length warrants, or one member could stall the bot."""

import re
from contextlib import suppress
from functools import partial

import pytest

from bot.services.policy.cleaning import conversation_in, without_spoilers
from bot.services.policy.phrases import words_of
from bot.views.text import listing, plain
from corpus_engine import EngineError, read
from corpus_engine.names import tidy_name
from corpus_engine.ngrams.generate.draft import Draft
from corpus_engine.ngrams.generate.natural.repair import repair
from corpus_engine.text.brackets import unpaired
from corpus_engine.text.redaction import redacted_text
from corpus_engine.text.tokenizer import tokenize
from corpus_engine.text.unsafe import without_unsafe
from tests import growth

MATCHERS = growth.matchers()
BANNER = "=" * 62
ANDROID, IOS = "01/02/2024, 10:00 - ", "[01.02.24, 10:00:00] "
EXPORT = f"{BANNER}\nGuild: a\nChannel: b\n{BANNER}\n\n[01-Feb-24 10:00 AM] Ann\nhi\n\n"


def reader(name, template):
    def read_in(text):
        with suppress(EngineError):
            read(template.replace("%", text).encode(), name)

    return read_in


def repaired(text):
    return repair(Draft(pieces=[text]))


FUNCTIONS = {
    "conversation": conversation_in,
    "spoilers": without_spoilers,
    "redaction": redacted_text,
    "unsafe": without_unsafe,
    "marks": unpaired,
    "markdown": plain,
    "phrases": words_of,
    "names": tidy_name,
    "listing": lambda text: listing(text[::8], len(text), ", ", 100),
    "chat tokens": tokenize,
    "chars": partial(tokenize, tokens="chars"),
    "Android's text": reader("chat.txt", f"{ANDROID}Ann: hi\n{ANDROID}Ann: %"),
    "Android's name": reader("chat.txt", f"{ANDROID}Ann: hi\n{ANDROID}%: hi"),
    "iOS": reader("chat.txt", f"{IOS}Ann: hi\n{IOS}Ann: hi\n%"),
    "Discord": reader("chat.txt", f"{EXPORT}%"),
    "IRC": reader("a.log", "[18:02] <ann> hi\n" * 3 + "[18:02] %"),
    "LINE": reader("a.txt", "[LINE] a\n\n2024/05/01(Wed)\n18:02\tAnn\t%"),
    "a log": reader("a.txt", "18:02 Ann: hi\n" * 2000 + "18:02 %"),
    "a log with names first": reader("a.txt", "Ann (18:02): hi\n" * 2000 + "%"),
    "subtitles": reader("a.srt", "1\n00:00:01,000 --> 00:00:02,000\n%"),
    "Slack": reader("a.json", '[{"type": "", "user": "", "ts": "", "text": "%"}]'),
    "HTML": reader("page.html", "<p>%"),
    "any text": reader("a.txt", "%"),
    "word tags": reader("a.txt", "a/DT b/NN ./.\n" * 400 + "%"),
}
UNITS = [*' \na1.(<"“*@-=', "\u0301\u0323", "🇫", "a ", "1 ", "1-", "()", "a@", "\n ", "@here "]
ATTACKS = [
    *(("a", unit, "”!") for unit in UNITS),
    ("||a|| a", " ", "a"),
    ("<", "a", ""),
    ("a", ".vcf (", ") a"),
    ("a", ":https://foursquare.com/v/", " a"),
    ("a <", "edited ", "<>"),
    ("", "612 34 56 78, +44 20 7946 0958 ", ""),
]


def test_the_patterns_are_found():
    assert {
        "bot.services.policy.cleaning._GAPS",
        "corpus_engine.readers.chats.whatsapp._PLACE",
    } <= {*MATCHERS}


@pytest.mark.parametrize("source", [r" *x", r"<\w*[^>]*>", r".+\.vcf \(.+\)$", r"(?:,+;|,)+"])
def test_a_quadratic_pattern_is_caught(source):
    pattern = re.compile(source)
    assert attack_on(pattern, growth.matcher(pattern, {"search" if source[0] == " " else "match"}))


def attack_on(pattern, match):
    pieces = growth.spellings(pattern)
    return growth.superlinear(match, growth.attacks(pieces, min(40 * len(pieces), 1000)))


@pytest.mark.parametrize("name", MATCHERS)
def test_a_pattern_takes_linear_time(name):
    assert attack_on(*MATCHERS[name]) is None


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_takes_linear_time(name):
    """This reaches the patterns that are built from a file's own stamps, and loops round them."""
    function = FUNCTIONS[name]
    function("Compile the kernels. " * 1000)
    slow = [a for a in ATTACKS if growth.grows_too_fast(function, partial(growth.repeated, a))]
    assert slow == []


@pytest.mark.parametrize(
    ("function", "opening", "core", "closing"),
    [
        (without_unsafe, "@he", "@here", "re"),
        (redacted_text, "+1 415 (", "ann@example.org", ") 555 0132"),
        (repaired, "(", "", ")"),
    ],
)
def test_nesting_takes_linear_time(function, opening, core, closing):
    def nested(size):
        depth = size // len(opening + closing)
        return opening * depth + core + closing * depth

    assert not growth.grows_too_fast(function, nested)
