import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_engine import tokenize
from corpus_engine.text.stream import END, MARKERS, START
from corpus_engine.text.tokenizer import encode

CASES = (Path(__file__).parents[2] / "cases/sentences.tsv").read_text("utf-8").splitlines()[1:]


def sentences(text, **options):
    stream = encode([text], "chat", **options)
    marks = {START: "", END: "|"}
    spelled = [marks[t] if t in marks else stream.words[t - MARKERS] for t in stream.tokens]
    return [" ".join(part.split()) for part in " ".join(spelled).split("|")[:-1]]


@pytest.mark.parametrize(
    "token",
    [
        *("don't", "l'été", "rock'n'roll", "well-known", "snake_case", "3.14", "1,000", "12:30"),
        *("https://example.com/a_(b)?c=1&d=2#e", "www.example.com/x", "ann+x@example.com"),
        *("https://example.com/?a[]=1", "🅰️", "Ⓜ️"),
        *("<@123>", "<@!123>", "<@&123>", "<#123>", "<:big_cat:123>", "<a:wave:123>", "<t:1:R>"),
        *("👨‍👩‍👧‍👦", "👍🏽", "🇫🇮", "❤️", "1️⃣", "🏴󠁧󠁢󠁳󠁣󠁴󠁿", ":)", ":-D", ":wave:", "<3"),
        *("नमस्ते", "क्षत्रिय", "مَرْحَبًا", "می‌خواهم", "שָׁלוֹם", "안녕하세요", "привет"),
        *(
            "@ann",
            "#general",
            "C++",
            "C#",
            "/etc/apt/sources.list",
            "--force",
            "e.g.",
            "Dr.",
            "ул.",
        ),
    ],
)
def test_stays_whole(token):
    assert tokenize(f"so {token}, right") == ["so", token, ",", "right"]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("(see https://a.org/x).", "( see https://a.org/x ) ."),
        ("hi<@1>😀😀!?", "hi <@1> 😀 😀 !?"),
        ("🅰️🅱️🇫🇮🇸🇪 <@1>'s", "🅰️ 🅱️ 🇫🇮 🇸🇪 <@1> 's"),
        ("wait...what", "wait ... what"),
        ("我爱Python。", "我 爱 Python 。"),
        ("私はコーヒーが好きです", "私 は コーヒー が 好 きです"),
        ("เราไปโรงเรียน", "เรา ไป โร ง เรี ย น"),
        ("a\u00a0b\u3000c\u200bd\x00 \ufeff", "a b c d"),
    ],
)
def test_splits(text, tokens):
    assert tokenize(text) == tokens.split()


def test_composed_and_decomposed_accents_are_one_word():
    assert tokenize("cafe\u0301") == tokenize("café") == ["café"]


def test_whitespace_tokens_change_nothing_else():
    assert tokenize("Hi,  cafe\u0301.\u00a0<s>\n", "whitespace") == ["Hi,", "cafe\u0301.", "<s>"]


def test_characters_keep_one_space_and_whole_emoji():
    assert tokenize(" a  👍🏽\nb ", "chars") == ["a", " ", "👍🏽", " ", "b"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Yes. no! Why?", ["Yes .", "no !", "Why ?"]),
        ("Mr. J. Doe paid 3.50... twice", ["Mr. J. Doe paid 3.50 ... twice"]),
        ('"Oh!" said Al. "No." Then', ['" Oh ! " said Al .', '" No . "', "Then"]),
        ("好。走吧！", ["好 。", "走 吧 ！"]),
        ("हाँ। नहीं", ["हाँ ।", "नहीं"]),
    ],
)
def test_sentences(text, expected):
    assert sentences(text) == expected


@pytest.mark.parametrize("case", CASES)
def test_a_text_has_as_many_sentences_as_a_reader_counts(case):
    count, text = case.split("\t")
    assert len(sentences(text)) == int(count)


@pytest.mark.parametrize(
    "marked",
    [
        "Это А. С. Пушкин. |Это я. |да. |нет",
        "Хлеб, соль и т. д. |Потом 5 руб. за всё.",
        "— Привет! — сказал он. |— Пока. |«Да!» — сказал он. |Привет!))) |Как дела?",
        "Das gilt u. a. Brot, d. h. Mehl usw. und Salz. |Im 19. Jahrhundert war es 3. |Ja.",
        "Er sagte: „Komm.“ |Sie kam. |»Nein!« rief er. |»Doch.« |Er wohnt im 2. OG.",
        "« Bonjour ! » |Il part. |« Oui ? », dit-il. |« Non ! » dit-elle. |Voir p. 12.",
        "她走了。|“好吧。”|他说“好！”，就走了。|《你好！》是书。",
        "「はい。」と言った。|「なぜ？」|彼は聞いた。|そうだ．|次へ",
        "Τι κάνεις; |καλά. |Ποιος; |one; two",
        "We won 3. |Then plan b. |So am I. |I am 25. |You?",
        "ሰላም ነው፧ |አዎ። |Wait... no",
    ],
)
def test_sentences_end_just_at_the_bars(marked):
    found = [sentence.replace(" ", "") for sentence in sentences(marked.replace("|", ""))]
    assert found == marked.replace(" ", "").split("|")


def test_sentence_splitting_can_be_turned_off():
    assert sentences("Yes. No.", sentences=False) == ["Yes . No ."]


@given(st.lists(st.text() | st.sampled_from(["<s>", "</s>", "<unk>", "\x00 \x01", "\xff"])))
def test_no_text_makes_a_marker(texts):
    stream = encode(texts, "whitespace")
    for text, start, end in zip(texts, stream.bounds, stream.bounds[1:], strict=False):
        tokens = stream.tokens[start:end].tolist()
        assert [t for t in tokens if t < MARKERS] == ([START, END] if text.split() else [])
        assert [stream.words[t - MARKERS] for t in tokens[1:-1]] == text.split()


@given(st.text(st.characters(categories=["L", "N", "P", "S"]) | st.sampled_from(" .!:)'")))
def test_tokens_and_their_spacing_give_back_the_text(text):
    stream = encode([text], "chat", sentences=False)
    pieces = zip(stream.spelled(), stream.glued[1:-1], strict=True)
    joined = "".join(word if glued else f" {word}" for word, glued in pieces)
    assert joined.split() == unicodedata.normalize("NFC", text).split()


def test_many_distinct_words_survive_the_tables_growing():
    words = [f"w{number}" for number in range(30_000)] * 2
    assert tokenize(" ".join(words)) == words


def test_a_very_long_run_is_read_in_bounded_pieces():
    """The pattern and normalisation are quadratic on these, and hold the GIL."""
    assert tokenize("🇫🇮" * 25_000) == ["🇫🇮"] * 25_000
    assert max(map(len, tokenize("a" + "\u0301\u0316" * 40_000))) <= 2000
