"""Finding what is private in a text: e-mail addresses, keys and links here, numbers in numbers.py.

Every rule is bounded, or starts only where a run of its characters does, so matching is linear.
"""

from collections.abc import Iterator
from heapq import merge

import regex

from corpus_engine.text.patterns import UNSPACED_LETTER
from corpus_engine.text.pii.folding import folded
from corpus_engine.text.pii.numbers import number_spans

_UNSPACED = UNSPACED_LETTER.pattern
_LETTER = rf"[\w--_--{_UNSPACED}]"
# What follows the @ in a login to a private network, a systemd unit or a picture's name.
_NO_MAIL = "local|localdomain|localhost|lan|home|internal|arpa|service|png|jpe?g|gif|svg|webp"
_EMAIL = rf"""(?:mailto:)?(?=[\w.%+'-]{{1,64}}+@)
    (?:(?<!{_LETTER})(?!git@)(?:[a-zA-Z]')?{_LETTER}[{_LETTER}_.%+-]*+ | {_UNSPACED}{{1,4}})
    @(?!\dx\.)(?:[\w-]{{1,63}}+\.){{1,8}}(?!(?:{_NO_MAIL})\b)
    (?:[a-zA-Z]{{2,24}}+|[\p{{L}}--\p{{Latin}}--{_UNSPACED}]{{2,24}}+|中[国國])
    (?![\p{{Latin}}\d]|:[~/]|\.(?:{_NO_MAIL})\b)"""
_PHONE_LINK = r"""(?i:
    (?:https?://)?(?:www\.)?(?:wa\.me/(?:c/)?|zalo\.me/|viber\.click/|t\.me/(?=\+)|signal\.me/\#p/)
  | (?:tel|sms|callto|facetime|sip|whatsapp):(?://)?
  | (?:https?://)?(?:api|web)\.whatsapp\.com/send/?\?phone=
)(?:\+|%2B)?\d(?:[.-]?\d){6,14}+(?![a-zA-Z\d]|\ \d)(?:[?&;][!#-;=?-~]*(?<![.,;:!?')\]]))?"""
_KEY = r"""(?=[A-Za-z0-9])(?<![A-Za-z0-9][_-]*)(?a:
    (?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])
  | (?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|AIza|ya29\.|[srp]k_(?:live|test)_|whsec_)
    [\w-]{16,}+
  | (?:sk-|hf_|npm_)(?=[\w-]{0,60}?[A-Z0-9][\w]{8})[\w-]{24,}+
  | eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+                           # a JSON Web Token
  | [MNO][\w-]{22,27}\.[\w-]{6}\.(?=[\w-]{0,26}?[\d-]|\w{0,26}?[A-Z]{2})[\w-]{27,}+   # Discord
  | \d{8,10}:AA[\w-]{30,}+                                       # Telegram
)"""
_PEM = r"""-----BEGIN[A-Z\ ]{1,20}PRIVATE\ KEY[A-Z\ ]{0,6}-----
    (?:(?:\s|\\n)*+(?:[\w+/=]{16,}+|[A-Z][\w-]{1,20}:\ .*+))*+
    (?:[\w+/=\s\\]{0,40}-----END[A-Z\ ]{1,40}-----)?"""
_FLAGS = regex.VERBOSE | regex.VERSION1
_CANDIDATE = regex.compile(
    rf"""(?:(?<![A-Za-z0-9])(?=[\w+/-])|(?=-----))       # most places fail here,
    (?![\p{{Latin}}\p{{Cyrillic}}\d]{{1,19}}+[\s,()])(?:    # and plain words here
      {_PHONE_LINK}
    | (?P<url>[a-zA-Z][a-zA-Z+]{{1,15}}://[^\s<>"]*[^\s<>".,;:!?')\]])
    | {_PEM} | {_EMAIL} | {_KEY}
    | (?P<run>(?<![\w+/-])[A-Za-z0-9_+/-]{{32,}}+={{0,2}}))""",
    _FLAGS,
)
_SECRET_URL = regex.compile(
    rf"""(?<=[/?&\#;=:])(?:
        (?<=://)[^/:@]*+:[^/@]++@ | webhooks/\d+/[\w-]{{20}} | hooks\.slack\.com/\w+/\w
      | {_KEY} | bot\d{{8,10}}:AA | (?<==){_EMAIL}
      | (?<=[?&\#;](?i:[\w-]{{0,20}}(?:token|secret|password|signature|api[_-]?key)
        |key|sig|pwd|auth)=)[^&]{{6}}
      | (?<=[?&](?i:phone|tel|mobile|number)=)(?:\+|%2B|(?<!number=))\d{{7}}
    )""",
    _FLAGS,
)
_STRETCH = regex.compile(r"[A-Z]+|[a-z]+|[0-9]+")
_WORD = regex.compile(r"[a-z]{4,}")
_ONE_CASE = regex.compile(r"(?:\w{1,12}[_-])?(?:[a-z0-9]{32,}+|[A-Z0-9]{32,}+)=*")
_LONG_TEXT = 5000


def private_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield where each private thing is, in order and without overlaps."""
    text, reached = folded(text), 0
    # Letting go of the GIL costs more than reading a short text does.
    concurrent = len(text) > _LONG_TEXT
    matches = _CANDIDATE.finditer(text, concurrent=concurrent)
    spans = (match.span() for match in matches if _is_private(match.lastgroup, match[0]))
    for start, end in merge(spans, number_spans(text, concurrent=concurrent)):
        if end > reached:
            yield max(start, reached), end
            reached = end


def _is_private(kind: str | None, found: str) -> bool:
    match kind:
        case "url":
            return bool(_SECRET_URL.search(found, concurrent=len(found) > _LONG_TEXT))
        case "run":
            return _is_random(found[:200])
    return True


def _is_random(run: str) -> bool:
    """Names and paths are made of words; a key keeps switching between cases and digits."""
    stretches = len(_STRETCH.findall(run, concurrent=False))
    if _ONE_CASE.fullmatch(run, concurrent=False):
        return stretches >= 6
    in_words = sum(map(len, _WORD.findall(run, concurrent=False)))
    mixed = run not in (run.lower(), run.upper())
    has_words = in_words > (0.35 if any(map(str.isdecimal, run)) else 0.15) * len(run)
    return mixed and stretches > 0.4 * len(run) and not has_words
