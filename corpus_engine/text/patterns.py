"""What a token is. Each pattern splits chunks, one a line, and matches the line ends too."""

import regex

from corpus_engine.options import TokenKind

# Scripts written without spaces. SA is Unicode's class for Thai, Lao, Khmer and Myanmar.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}ー\uff70\uff9e\uff9f"
_FULL_WIDTH = r"\u3000-\u303f\uff01-\uff0f\uff1a-\uff20\uff5b-\uff65"
_LETTER = rf"[\w--[{_UNSPACED}\p{{Extended_Pictographic}}]]"
_URL_BODY = rf"""[^\s\p{{Cc}}<>"()\[\]{_FULL_WIDTH}]"""
# These seldom end a sentence, in any language. Those that often do are in roles.py.
_ABBREVIATIONS = """Mrs? | Ms | Dr | Prof | St | Jr | Sr | vs | etc
    | Hr | Fr | Nr | Str | Abb | Bd | bzw | bzgl | evtl | ggf | inkl | zzgl | sog | [Vv]gl
    | MM | Mme | Mlle | Ste | av | apr | bd | boul | [Cc]f | Sra | Srta | Dra | Dott
    | [Уу]л | [Сс]м | [Пп]роф | г | с | пер | просп | пл | пос | обл | акад | тов | св | напр"""

_CHAT = rf"""
    \n | [a-zA-Z0-9_]++(?=[,:!?)]?\n) | [.,:!?)](?=\n)   # the usual cases, before the slow rules
  | (?i:https?://|www\.)                        # a URL, less the punctuation that follows it
    (?:{_URL_BODY}|\({_URL_BODY}*+\)|\[{_URL_BODY}*+\])+(?<![.,;:!?'’”*|~])
  | <(?:@[!&]?|\#|a?:\w{{1,32}}:|/[\w-]{{1,32}}:|t:-?)\d{{1,20}}(?::[a-zA-Z])?>   # Discord markup
  | (?<=>)['’]s(?!\w)                           # and its possessive
  | [0-9\#*]\ufe0f?\u20e3 | \p{{RI}}{{2}}       # a keycap or a flag
  | (?=\p{{LC}}{{1,6}}+\.)                        # abbreviations, e.g., U.S. and initials
    (?:(?:{_ABBREVIATIONS}|[\p{{Lu}}--[IЯ]])\.|(?:\p{{LC}}\.){{2,8}})(?![\w.])
  | (?:(?<!\S)--?|(?<![\w<])[@\#/])?{_LETTER}++ # a word, with its inner punctuation
    (?:(?:[-‐'’./@+&]|(?<=\d)[,:](?=\d)){_LETTER}++)*+(?:\+\+|\#(?!\w))?
  | (?<!\w)(?::[\w+-]{{2,32}}:|[:;=][-'^]?(?:[()]+|[DPpOo3/|\[\]])(?!\w)|</?3+(?!\w))   # :wave: :-)
  | [\p{{Katakana}}ー\uff70\uff9e\uff9f]++
  | \p{{Hiragana}}{{1,4}}
  | \p{{Logical_Order_Exception}}?(?=\p{{Line_Break=SA}})\X[ะาๅະາ]?   # a consonant and its vowels
  | \.{{2,}} | [!?]++ | -{{2,}} | \*++ | ~++ | `++ | \|++
  | \s
  | (?![\p{{Cc}}\p{{Cf}}])\X                    # an emoji, a Han character or a symbol
"""

PATTERNS: dict[TokenKind, regex.Pattern[str]] = {
    "chat": regex.compile(_CHAT, regex.VERBOSE | regex.VERSION1),
    "whitespace": regex.compile(r"[^\s\x1c-\x1f]+|\n|."),  # as str.split does
    "chars": regex.compile(r"\p{RI}{2}|\X"),
}
UNSPACED = regex.compile(rf"[{_UNSPACED}{_FULL_WIDTH}]")
UNSPACED_LETTER = regex.compile(rf"[{_UNSPACED}]")


def plain_apostrophes(word: str) -> str:
    """Spell a word's apostrophes as a keyboard does. One that stands alone is a closing quote."""
    return word if word == "’" else word.replace("’", "'").replace("ʼ", "'")
