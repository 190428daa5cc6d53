import pytest

from bot.services.policy.slurs import has_slur, without_slurs


@pytest.mark.parametrize(
    "text",
    [
        "you faggot",
        "FAGGOTS!",
        "**retard**",
        "that's retarded",
        "n1gg3r",
        "fag69",
        "faaaggooot",
        "f a g g o t",
        "f.a.g.g.o.t.",
        "ｆａｇｇｏｔ",
        "fag\u200bgot",
        "xXRetardXx",
        "big_tranny_99",
        "sandnigger",
        "<:faggot:123>",
        "你是faggot吗",
        "maricón",
        "sale nègre",
        "Schwuchteln",
        "seu viado",
    ],
)
def test_a_slur_is_found_however_it_is_written(text):
    assert has_slur(text)
    assert not has_slur(masked := without_slurs(text))
    assert len(masked) <= len(text)


@pytest.mark.parametrize(
    "text",
    [
        "fuck this shit, you damn asshole bitch",
        "a spicy raccoon in Pakistan, Niger and Nigeria",
        "he sniggered at the flame retardant",
        "Homo sapiens, a Maine Coon and a chink in the armour",
        "poof, woop woop",
        "el gato negro",
        "je suis en retard",
        "foi enviado",
        "jestem Polak",
        "commit 9fag3c1",
    ],
)
def test_swearing_and_ordinary_words_are_spared(text):
    assert not has_slur(text)


def test_only_the_slur_is_masked():
    assert without_slurs("En retard, you retard.") == "En retard, you •••."
