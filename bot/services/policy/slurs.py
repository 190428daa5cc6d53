"""Finding slurs in text, by the lists that terlik and safetype keep apart from swearing."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import regex
import safetype
from terlik.lang import get_language_config, get_supported_languages

from corpus_engine.text.patterns import UNSPACED_LETTER

# Listed, but far more often an ordinary word in some language.
_ORDINARY = {"lesbos", "negre", "negres", "negro", "negros", "polak", "poof", "poofs", "pust"}
_ORDINARY_USES = (
    r"retardation|snigger\w*|(?:en|de|du|un|le)\s retards?|homo\s (?:sapiens|erectus|habilis)"
    r"|chinks?\s (?:in|of)|honky.tonk|spick?.and.span|maine\s coons?|van\s dyke|doo.wop"
)
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}\p{{Cf}}]--{UNSPACED_LETTER.pattern}]"
_WORD = regex.compile(
    rf"""(?i:{_ORDINARY_USES})(?!{_LETTER})
       | (?P<word> (?:\p{{L}}[ .-]){{3,}}\p{{L}}(?!{_LETTER}) | {_LETTER}+ )""",
    regex.VERBOSE | regex.VERSION1,
)
_PARTS_OF_A_NAME = regex.compile(r"\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})")
_IGNORED = regex.compile(r"[\u0300-\u036f\p{Cf} .-]")
_REPEATS, _DRAWN_OUT = regex.compile(r"(.)\1+"), regex.compile(r"(.)\1\1")
_DIGITS_AS_LETTERS = str.maketrans("013457", "oieast")
# A shorter one turns up by chance inside other words, names and codes.
_DISTINCTIVE_LENGTH = 5


def has_slur(text: str) -> bool:
    return any(_is_slur(match["word"]) for match in _WORD.finditer(text))


def without_slurs(text: str) -> str:
    """The text grows no longer, so it still fits wherever it did."""
    return _WORD.sub(lambda match: "•••" if _is_slur(match["word"]) else match[0], text)


def _listed() -> Iterator[str]:
    """A final * stands for any ending."""
    for language in get_supported_languages():
        for entry in get_language_config(language).dictionary.entries:
            if entry.category == "slur":
                yield from (entry.root, *entry.variants)
    for language in ("de", "en", "es", "fr", "hi", "pt"):
        for rule in safetype.load_pack(language)["rules"]:
            if rule.get("label") == "slur":
                yield from rule["pattern"].strip("()").split("|")


def _folded(word: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFKD", word)).casefold()


def _squeezed(word: str) -> str:
    return _REPEATS.sub(r"\1", word)


_PATTERNS = set(map(_folded, _listed()))
_SLURS = {pattern.rstrip("*") for pattern in _PATTERNS}
_DISTINCTIVE = {word for word in _SLURS if len(word) >= _DISTINCTIVE_LENGTH}
_STEMS = [word for word in _DISTINCTIVE if f"{word}*" in _PATTERNS]
_SQUEEZED = set(map(_squeezed, _DISTINCTIVE - _ORDINARY))


@lru_cache(50_000)
def _is_slur(word: str | None) -> bool:
    """Sees through accents, digits for letters, drawn-out letters and names such as xXWordXx."""
    if not word or word.casefold() in _ORDINARY:
        return False
    folded = _folded(word)
    spelled = folded.translate(_DIGITS_AS_LETTERS)
    parts = {_folded(part) for part in _PARTS_OF_A_NAME.findall(word)}
    return (
        not _SLURS.isdisjoint({folded, spelled, folded.rstrip("0123456789")})
        or not _DISTINCTIVE.isdisjoint(parts - _ORDINARY)
        or any(stem in spelled for stem in _STEMS)
        or (bool(_DRAWN_OUT.search(spelled)) and _squeezed(spelled) in _SQUEEZED)
    )
