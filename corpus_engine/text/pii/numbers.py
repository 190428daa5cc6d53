"""Finding phone and card numbers in folded text. What could as well be a phone number is one.

Every rule is bounded, or passes over all that it read, so matching is linear.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

import regex

from corpus_engine.text.pii import phone_plans

# Other scripts join words to a number, and Markdown puts _ round one.
_ALNUM = r"[\p{Latin}\d]"
_STARTS_WORD, _ENDS_WORD = rf"(?<!{_ALNUM}_?)", rf"(?!_?{_ALNUM})"
_GAP = r"(?:\ ?[-ー]\ ?|\ \ ?|\.)"
_EXTENSION = rf"""(?:
    (?:,?\ ?(?i:x|ext\.?|extension|доб\.?)\ ?|[\#/](?!\d++[\ .-]\d))\d{{1,5}}{_ENDS_WORD})"""
_END = rf"(?:{_EXTENSION}|(?![\d%€]|[.-]\d|:\d\d\b|[a-zA-Z]{{1,9}}\d))"

_DAY, _MONTH, _YEAR = r"(?:[0-2]?\d|3[01])", r"(?:0?[1-9]|1[0-2])", r"(?:19|20)\d\d"
_SOMETHING_ELSE = rf"""
    ://[^\s<>"]*+ | <(?:[@\#]|a?:|t:)[\w!&:]{{1,60}}>             # a link, or Discord's markup
  | (?<!\d)(?:
        (?:{_YEAR}(?P<sep>[./-]){_MONTH}(?P=sep){_DAY}
          | {_DAY}(?P<sep>[./-]){_DAY}(?P=sep)(?:{_YEAR}|\d\d)
        )(?!\d|(?P=sep)\d\d(?![./-]\d\d[./-]{_YEAR}))
      | {_MONTH}[./-]{_YEAR}(?!\d|[\ .-](?!{_YEAR})\d{{3}})
      | \d\d?\.[0-5]\d\ ?-\ ?\d\d?\.[0-5]\d(?!\.?\d)               # opening hours
      | (?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){{3}}[12]?\d?\d(?!\.?\d) # an IP address
      | (?!00|(?:0\d(?:\ \d\d){{4}}\ ?){{2}})                  # a series, but not two in French
        \d\d(?P<sep>[\ -])(?:\d\d(?P=sep)){{4,}}\d\d\b
      | [01]{{4}}(?:\ ?[01]{{2}}){{3,}}[01]?\b                     # binary
    )
  | (?<=\b[\da-fA-F]{{8}}-[a-fA-F]{{0,3}}) (?:[\da-fA-F]{{1,4}}-){{3}}[\da-fA-F]{{12}}   # a UUID
"""
_CARD = rf"""{_STARTS_WORD}(?<![\#@=$]|\d\.)
    (?P<card>[2-6]\d{{3}}(?:{_GAP}?\d{{4}}){{3}} | 3\d{{3}}{_GAP}?\d{{6}}{_GAP}?\d{{4,5}})
    {_ENDS_WORD}(?![.-]\d)"""
_INTERNATIONAL = rf"""(?:\(?\+\ ?|{_STARTS_WORD}(?<!\d[.,:-])00\ ?)(?!\d+\.\d+\b(?!\.\d))
    (?P<international>[1-9](?:(?:\)?{_GAP}?\(?|/)\d){{6,14}}){_END}"""
_CALLED = rf"""(?<=
        (?:\b(?i:(?:tele|cell)?phone|tel|mobile?|cell|fax|whatsapp|(?:call|text|ring)(?:\ me|\ us)?
            |(?:my|his|her|our|their)\ (?:number|\#)
            |tel[eé]fono|t[eé]l[eé](?:phone|fone?)|тел(?:ефон)?)
          | [电電][话話]|手[机機]|携帯|전화
        )(?:[.:=\#\ は是]|is|at|on|no|number|[号號][码碼]?|番号|번호){{1,6}}
      | [电電][话話]|手[机機]
    ) \(?\d(?:\)?[\ -]?\d){{6,12}}{_END}"""
# These are phone numbers by their shape, whether or not anyone has been given them.
_GROUPED = rf"""(?<![\d$€£¥]|\d[a-zA-Z]{{1,9}}-?|\d[.-](?=\d+[.-]\d+[.-]\d+[.-]))(?:
      (?:[178]{_GAP}?)?(?:\(\d{{3}}\){_GAP}?|[2-9]\d\d(?:{_GAP}|/)|1\d\d-)
      \d{{3}}{_GAP}(?:\d{{4}}|\d\d-\d\d)
    | \(\d\d\)\ ?\d{{4,5}}-\d{{4}} | 1[3-9]\d[\ -]\d{{4}}[\ -]\d{{4}}
    ){_END}"""
_LEADING_ZERO = rf"""(?<![\d$€£¥]|\d[.:-]|\d[a-zA-Z]{{1,9}}-?|{_ALNUM}_?(?=\d{{8}}))
    (?=(?:\D{{0,3}}\d){{10}})
    (?P<leading_zero>(?:0[1-9]|\(0[1-9]\d{{0,3}}\)|0[1-9]\d{{1,3}}\ ?/\ ?)(?:{_GAP}?\d){{6,11}})
    (?<!\ 0\d(?=\ \d))                                             # the start of the next number
    (?:{_EXTENSION}|{_ENDS_WORD}{_END})"""
# Any other digits count only if they stand alone, and nothing says that they are an amount.
_ALONE = rf"""{_STARTS_WORD}(?<!
        [$€£¥₹\#@=+]-? | \w\( | \d[\ .:-]\ ?(?<!\d{{10}}\ )
      | \d{_ALNUM}{{0,9}}[\ -](?<!\d\ ) | {_ALNUM}\.
      | \b(?i:scored?|id|pid|bug|size|seed|total|version|isbn)[\ :]{{1,2}})
    (?P<alone>\d{{10,13}}
      | (?:\(\d{{1,5}}\)\ ?|\d{{1,6}}[\ .-])\d{{1,8}}(?:[\ .-]\d{{1,7}}){{0,3}}+
        (?!\ {{1,2}}\d))
    (?:{_EXTENSION}|{_ENDS_WORD}{_END})
    (?!,\d{{1,3}}\b|\ ?(?:[$€£₽%]|(?i:[kmgt]i?b|bytes|sectors|ms|xp|points|coins|gold|views)\b))"""
_NUMBER = regex.compile(
    rf"""(?=[\d(+@<:])(?<!\d(?=\d))(?:                              # most places fail here
        (?:{_SOMETHING_ELSE})(*SKIP)(*FAIL)
      | (?<![\w<])@\d{{10,15}}{_ENDS_WORD}                         # a mention in WhatsApp
      | (?=(?:\D{{0,3}}\d){{7}})(?:
        {_CARD} | {_INTERNATIONAL} | {_CALLED} | {_GROUPED} | {_LEADING_ZERO} | {_ALONE}))""",
    regex.VERBOSE | regex.VERSION1,
)
_SEVEN_DIGITS = re.compile(r"[0-9](?:[^0-9]{0,3}+[0-9]){6}")
_DIGITS = re.compile(r"[0-9]+")
_THOUSANDS = re.compile(r"\d+|\d{1,3}(?:[ .]\d{3})+")
_INDIAN_MOBILE = re.compile(r"[6-9]\d{4}[ -]\d{5}")
_MIN_DIGITS_AFTER_ZERO = 10


def number_spans(text: str, *, concurrent: bool) -> Iterator[tuple[int, int]]:
    at = 0
    if not _SEVEN_DIGITS.search(text):
        return
    while match := _NUMBER.search(text, at, concurrent=concurrent):
        if end := _end_of(match):
            yield match.start(), end
        at = end or match.start() + 1


def _end_of(match: regex.Match[str]) -> int | None:
    """Return where the private number ends, if it is one."""
    written = match["card"] or match["international"] or match["leading_zero"] or match["alone"]
    if not written:
        return match.end()
    groups = _DIGITS.findall(written)
    digits = "".join(groups)
    if match["card"]:
        is_private = _passes_luhn(list(map(int, digits)))
    elif match["international"]:
        if length := _length_before_other_numbers(written):
            return match.start("international") + length
        is_private = _is_international(written, digits)
    elif match["leading_zero"]:
        is_private = len(digits) >= _MIN_DIGITS_AFTER_ZERO or phone_plans.is_national(groups)
    else:
        is_private = not _is_amount(written, groups) and _is_in_a_plan(written, groups)
    return match.end() if is_private else None


def _is_international(written: str, digits: str) -> bool:
    """A mistyped number goes too, unless it is written as a gain would be."""
    if not _THOUSANDS.fullmatch(written):
        return len(digits) > 7 or phone_plans.is_international(digits)
    if digits.endswith("00000"):
        return phone_plans.is_international(digits)
    return phone_plans.has_international_length(digits)


def _length_before_other_numbers(written: str) -> int | None:
    """In "+44 20 7946 0958 24 hours a day", the country says where its number ends."""
    ends = [len(written), *(at for at in range(len(written) - 1, 7, -1) if written[at] in " /")]
    for end in ends if len(ends) > 1 else ():
        if phone_plans.is_international("".join(_DIGITS.findall(written, 0, end))):
            return end if end < len(written) else None
    return None


def _is_amount(written: str, groups: list[str]) -> bool:
    """Whether this is a round number, a decimal, a version, a range or a count by equal steps."""
    values = list(map(int, groups))
    if "." in written and (len(groups) == 2 or sum(map(len, groups)) < 8):
        return True
    if _THOUSANDS.fullmatch(written):
        return "".join(groups).endswith("000") or len(set(values)) < len(values) - 1
    if len(values) > 2:
        return len({b - a for a, b in pairwise(values)}) == 1
    low, high = values
    is_round = all(group.endswith(("00", "50", "99")) for group in groups)
    return groups[0][0] != "0" != groups[1][0] and (is_round or 0 <= high - low < 100)


def _is_in_a_plan(written: str, groups: list[str]) -> bool:
    digits = "".join(groups)
    return len(digits) >= 7 and bool(
        _INDIAN_MOBILE.fullmatch(written)
        or phone_plans.is_national(groups)
        or (len(digits) > 10 and phone_plans.is_international(digits))
    )


def _passes_luhn(digits: list[int]) -> bool:
    doubled = (sum(divmod(2 * digit, 10)) for digit in digits[-2::-2])
    return (sum(digits[::-2]) + sum(doubled)) % 10 == 0
