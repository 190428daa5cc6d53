"""What was heard, as a set of a table's words."""

import re
from collections.abc import Iterable

from corpus_engine.errors import EngineError
from corpus_engine.names import find_name

_NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4}
_SYLLABLES = re.compile(rf"(\d|{'|'.join(_NUMBERS)})[ -]syllables?", re.IGNORECASE)


def words_meant(typed: str | Iterable[str], words: list[str]) -> list[str]:
    """Read words, or phrases such as "one syllable", in a list or parted by commas."""
    meant: list[str] = []
    for item in re.split(",| or ", ",".join([typed] if isinstance(typed, str) else typed)):
        if phrase := _SYLLABLES.fullmatch(item.strip()):
            wanted = _NUMBERS.get(phrase[1].lower()) or int(phrase[1])
            if not (matches := [word for word in words if syllables(word) == wanted]):
                raise EngineError(f"No word in the table has {phrase[0]}. Name the words instead.")
            meant += matches
        elif item.strip():
            meant.append(find_name(item, words, "word"))
    return list(dict.fromkeys(meant))


def syllables(text: str) -> int:
    """Guess from English spelling: each run of vowels, but for a silent final e."""
    if not text.isascii():
        raise EngineError(
            f"I can only count syllables in English, not in “{text}”. Name the words."
        )
    spoken = (re.sub(r"(?<![^aeiou]l)e$", "", word) for word in text.lower().split())
    return sum(max(1, len(re.findall("[aeiouy]+", word))) for word in spoken)
