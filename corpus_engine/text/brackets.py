"""Quotes, brackets and Markdown: which of a text's marks have no partner."""

from collections import Counter
from itertools import takewhile
from typing import NamedTuple

import regex

from corpus_engine.text.patterns import UNSPACED

_PAIRS = "() [] {} “” ‘’ «» ‹› „“ （） 「」 『』 《》 〈〉 【】 ¿? ¡!"
_CLOSER_OF = {pair[0]: pair[1] for pair in _PAIRS.split()}
_BRACKETS = "".join(sorted(set(_PAIRS) - set(" ’?!")))
_MARK = regex.compile(
    rf"""(?: <a?:\w+:\d+> | :[\w+-]{{2,32}}: | ¯\\?_\(ツ\)_/¯ | \*\ufe0f?\u20e3   # emoji
           | (?<!\w)[:;=][-'^]?(?:[()]+|[\[\]|])(?!\w) | (?<!\S)[-^>;]_[-^<;]   # faces
           | (?<=[\w>])['’](?=\w) | ['’](?i:tis|twas|em|cause|til|\d\ds?)\b   # apostrophes
           | (?<=[^\W_])_++(?=\w)
           | (?: (?<=\p{{Cyrillic}})\( | (?<=\p{{Cyrillic}}[ .,!?])\(\( | (?<=\w)\({{3}} ) # frowns
             \(*+(?!\S)
         ) (*SKIP)(*FAIL)
       | [{regex.escape(_BRACKETS)}"'’] | [?!]+ | \*+ | _+ | `+ | ~{{2,}} | \|{{2,}}""",
    regex.VERBOSE,
)
# In Russian, a bracket that closes nothing is a smile. Elsewhere, three of them are.
_SMILE = regex.compile(r"(?<=\p{Cyrillic}[ .,!?]?)(?:\){2,}+|\)(?!\S))|\){3,}+")
_ANY_MARK = regex.compile(rf"""[{regex.escape(_BRACKETS)}"'’*_`~|]""")
# Babble is shown with Markdown escaped, so these are clutter even in pairs.
_CLUTTER = ("**", "~~", "```", "___", "|||")
# After these, an apostrophe is no quote: dogs', goin', o'.
_ELISIONS = ("s", "in", "o")


class _Open(NamedTuple):
    closer: str
    start: int
    end: int


def unpaired(text: str, fixed: int = 0) -> tuple[list[tuple[int, int]], str]:
    """Return the spans to delete, and the closers to add, to balance a text.

    Its first `fixed` characters stay as they are, so what they open is closed at the end.
    """
    if not _ANY_MARK.search(text, concurrent=False):
        return [], ""
    opened: list[_Open] = []
    waiting: Counter[str] = Counter()
    stray: list[tuple[int, int]] = []
    for match in _MARK.finditer(text, concurrent=False):
        mark, (start, end) = match[0], match.span()
        opens, closes = _sides(text, start, end)
        if mark[0] in "?!":
            if opened and opened[-1].closer == mark[0]:
                waiting[opened.pop().closer] -= 1
        elif (
            closes and waiting[mark] and (start < fixed or not _encloses_fixed(opened, mark, fixed))
        ):
            while (partner := opened.pop()).closer != mark:
                waiting[partner.closer] -= 1
                stray.append(partner[1:])
            waiting[mark] -= 1
            # A call such as f() is the one pair that may be empty.
            empty = (
                text[partner.end : min(start, partner.end + 2)] in ("", " ")
                and not text[partner.start - 1 : partner.start].isalnum()
            )
            if partner.start >= fixed and (empty or mark.startswith(_CLUTTER)):
                stray += [partner[1:], (start, end)]
        elif opens:
            opened.append(_Open("«" if mark == "»" else _CLOSER_OF.get(mark, mark), start, end))
            waiting[opened[-1].closer] += 1
        elif not (mark in "'’" and text.endswith(_ELISIONS, 0, start)):
            stray.append((start, end))
    stray += [item[1:] for item in opened]
    closers = "".join(item.closer for item in reversed(opened) if item.start < fixed)
    smiles = _SMILE.finditer(text, concurrent=False) if stray else ()
    smiling = {at for smile in smiles for at in range(*smile.span())}
    return [span for span in stray if span[0] >= fixed and span[0] not in smiling], closers


def _encloses_fixed(opened: list[_Open], closer: str, fixed: int) -> bool:
    """Whether this would close round a mark that is still open and cannot be deleted."""
    inside = takewhile(lambda item: item.closer != closer, reversed(opened))
    return any(item.start < fixed for item in inside)


def _sides(text: str, start: int, end: int) -> tuple[bool, bool]:
    """Whether a mark could open a pair, and whether it could close one."""
    mark, before, after = text[start], text[start - 1 : start].strip(), text[end : end + 1].strip()
    # German points its guillemets inwards: »so«.
    if mark == "»" and not before and after.isalnum():
        return True, False
    if mark == "«" and before and (not after or after in ",.;:!?"):
        return False, True
    if mark not in "\"'*_`~|":
        return mark in _CLOSER_OF, mark in _CLOSER_OF.values()
    if UNSPACED.match(before) or UNSPACED.match(after):
        return bool(after), bool(before)
    opens = bool(after) and not before.isalnum() and after not in ",;:!?)"
    return opens, bool(before) and not after.isalnum()
