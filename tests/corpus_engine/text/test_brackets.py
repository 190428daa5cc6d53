import pytest

from corpus_engine.text.brackets import unpaired


def balanced(text, fixed=0):
    spans, closers = unpaired(text, fixed)
    gone = {place for span in spans for place in range(*span)}
    return "".join(mark for place, mark in enumerate(text) if place not in gone) + closers


@pytest.mark.parametrize(
    "text",
    [
        'She said "go (now)" and `ran` *fast*',
        "don't take the dogs' bowl, 'tis goin' 'round the '90s' way",
        "sad :( happy :) ;-)) <:party_cat_:123> :a_b_: ¯\\_(ツ)_/¯",
        "call f() in snake_case or __init__",
        "¿Qué? ¡Ya! «oui» „nein“ “yes” ‘it’s’",
        '他说「你好」和"再见"。',
        "привет))) как дела) жаль(( ну ( да )",
        "ок (потом))) lol))) эх(",
        "Er rief: »Komm her!« und »geh«, « oui »",
    ],
)
def test_what_is_balanced_stays(text):
    assert balanced(text) == text


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("a (b c", "a b c"),
        ("a) (b", "a b"),
        ("(a [b) c]", "(a b) c"),
        ('one" and "two', "one and two"),
        ("'Off with it, said she", "Off with it, said she"),
        ("now!' she said", "now! she said"),
        ("_very much", "very much"),
        ("a ||secret", "a secret"),
        ("**loud** ~~no~~", "loud no"),
        ("你好」他说", "你好他说"),
        ("¿Qué tal.", "Qué tal."),
        ("see ()", "see "),
        ("он ушёл), а (она нет", "он ушёл, а она нет"),
        ("f(x)) and y))", "f(x) and y"),
    ],
)
def test_what_has_no_partner_goes(text, mended):
    assert balanced(text) == mended


def test_what_a_fixed_start_opens_is_closed():
    assert balanced('he ("said no [way', fixed=9) == 'he ("said no way")'
    assert balanced('he ("said no) way', fixed=9) == 'he ("said no way")'
