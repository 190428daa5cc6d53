"""What a token is."""

import re

import numpy as np
import pcre2
import regex

#: Parts two tokens that were written with no space between them.
JOINT = "\x1f"
END_OF_TEXT = "\x1e"
#: Each of these ends a token. Other white space has been made a space before a pattern sees it.
DELIMITERS = f" \t\n\v\f\r\x1c\x1d{JOINT}{END_OF_TEXT}"
#: Nearly all punctuation is in Unicode's first plane.
FIRST_PLANE = np.arange(0x10000, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")


def characters_having(properties: str) -> str:
    return "".join(regex.findall(properties, FIRST_PLANE, regex.VERSION1))


# Thai, Lao, Khmer, Myanmar and the like. PCRE2 lacks the property, so it is given their letters.
_SOUTHEAST_ASIAN = r"\p{Line_Break=SA}"
_KATAKANA = r"\p{sc=Katakana}ー\uff70\uff9e\uff9f"
# Scripts written without spaces.
_UNSPACED = rf"\p{{sc=Han}}\p{{sc=Hiragana}}{_KATAKANA}{_SOUTHEAST_ASIAN}"
_FULL_WIDTH = r"\u3000-\u303f\uff01-\uff0f\uff1a-\uff20\uff5b-\uff65"
_END = "".join(rf"\x{ord(delimiter):02x}" for delimiter in DELIMITERS)
# Unicode's word characters. PCRE2's own \w leaves out the vowel signs of Indian scripts.
_W = r"\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}"
_LETTERS = rf"(?:[a-zA-Z0-9_]++|(?![\x00-\x7f{_UNSPACED}\p{{Extended_Pictographic}}])[{_W}])++"
_NOT_IN_URL = rf""" \p{{Cc}}<>"()\[\]{_FULL_WIDTH}"""
_AFTER_URL = ".,;:!?'’”*|~"
# These seldom end a sentence, in any language. Those that often do are in roles.py.
_ABBREVIATIONS = """Mrs? | Ms | Dr | Prof | St | Jr | Sr | vs | etc
    | Hr | Fr | Nr | Str | Abb | Bd | bzw | bzgl | evtl | ggf | inkl | zzgl | sog | [Vv]gl
    | MM | Mme | Mlle | Ste | av | apr | bd | boul | [Cc]f | Sra | Srta | Dra | Dott
    | [Уу]л | [Сс]м | [Пп]роф | г | с | пер | просп | пл | пос | обл | акад | тов | св | напр"""

_CHAT_TOKEN = rf"""
    [a-zA-Z0-9_]++(?=[,:!?)]?[{_END}]) | [.,:!?)](?=[{_END}])   # the usual cases, for speed
  | (?i:https?://|www\.)                        # a URL, less the punctuation that follows it
    (?:[{_AFTER_URL}]*+
       (?:[^{_NOT_IN_URL}{_AFTER_URL}]++|\([^{_NOT_IN_URL}]*+\)|\[[^{_NOT_IN_URL}]*+\]))++
  | <(?:@[!&]?|\#|a?:[{_W}]{{1,32}}:|/[{_W}-]{{1,32}}:|t:-?)   # Discord markup
    \d{{1,20}}(?::[a-zA-Z])?>
  | (?<=>)['’]s(?![{_W}])                       # and its possessive
  | [0-9\#*]\ufe0f?\u20e3 | \p{{RI}}{{2}}       # a keycap or a flag
  | (?=\p{{L&}}{{1,6}}+\.)                      # abbreviations, e.g., U.S. and initials
    (?:(?:{_ABBREVIATIONS}|(?![IЯ])\p{{Lu}})\.|(?:\p{{L&}}\.){{2,8}})(?![{_W}.])
  | (?:(?<![^{_END}])--?|(?<![{_W}<])[@\#/])?{_LETTERS}   # a word, with its inner punctuation
    (?:(?:[-‐'’./@+&]|(?<=\d)[,:](?=\d)){_LETTERS})*+(?:\+\+|\#(?![{_W}]))?
  | (?<![{_W}])                                 # :wave: :-) <3
    (?::[{_W}+-]{{2,32}}:|(?:[:;=][-'^]?(?:[()]+|[DPpOo3/|\[\]])|</?3+)(?![{_W}]))
  | [{_KATAKANA}]++
  | \p{{sc=Hiragana}}{{1,4}}
  | \p{{Logical_Order_Exception}}?(?=[{_SOUTHEAST_ASIAN}])\X[ะาๅະາ]?   # a consonant and its vowels
  | \.{{2,}} | [!?]++ | -{{2,}} | \*++ | ~++ | `++ | \|++
  | (?![\p{{Cc}}\p{{Cf}}])\X                    # an emoji, a Han character or a symbol
"""
#: In UTF-8: the place between two tokens that touch, or an invisible character that starts none.
#: A match costs far more than passing over text, so it passes over all that ends at a delimiter.
JOINT_PLACE = pcre2.compile(
    rf"""(?:[a-zA-Z0-9_{_END}]*[{_END}])?+ (*SKIP)
         (?: (?>{_CHAT_TOKEN}) (?:[{_END}](*SKIP)(*FAIL)|\K) | \K. )""".replace(
        _SOUTHEAST_ASIAN, characters_having(_SOUTHEAST_ASIAN)
    ).encode(),
    pcre2.VERBOSE | pcre2.UNICODE,
)
CHARACTER = regex.compile(r"\s|\p{RI}{2}|\X")
UNSPACED = regex.compile(rf"[{_UNSPACED}{_FULL_WIDTH}]")
UNSPACED_LETTER = regex.compile(rf"[{_UNSPACED}]")
# One that stands alone, between the bytes that end words, is a closing quote.
_CURLY_APOSTROPHE = re.compile("’".encode() + rb"(?:(?<=[^\xff]...)|(?=[^\xff]))")


def with_plain_apostrophes(words: bytes) -> bytes:
    """Spell the apostrophes of a word in UTF-8, or of packed words, as a keyboard does."""
    if words.isascii():
        return words
    return _CURLY_APOSTROPHE.sub(b"'", words).replace("ʼ".encode(), b"'")


def plain_apostrophes(word: str) -> str:
    return (
        word if word.isascii() else with_plain_apostrophes(word.encode(errors="replace")).decode()
    )
