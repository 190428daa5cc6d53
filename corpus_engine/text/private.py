"""What e-mail addresses, phone numbers, card numbers and keys look like.

Every rule is bounded, or starts only where a run of its characters does, so matching is linear.
"""

from collections.abc import Iterator

import regex

_EMAIL = r"""(?<![\w.%+-])(?:mailto:)?(?!git@)\w[\w.%+-]{0,63}+@(?!\dx\.)
    (?:[\w-]{1,63}+\.){1,8}\p{L}{2,24}+(?![\w-]|:[~/])"""
_KEY = r"""(?<![A-Za-z0-9_-])(?:
    (?:AKIA|ASIA)[A-Z0-9]{16}\b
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
_GAP = r"[\ \u00a0\u202f\u2010-\u2013.-]"
_PHONE = rf"""
    (?:\(?\+|00)(?!10+\b|\d+\.\d+\b(?!\.\d))[1-9](?:\)?{_GAP}?\(?\d){{7,14}}
  | (?:[178]{_GAP}?)?(?:\([2-9]\d\d\){_GAP}?|[2-9]\d\d{_GAP})\d{{3}}{_GAP}(?:\d{{4}}|\d\d-\d\d)
  | (?!\d\d[./-]\d\d[./-](?:\d{{4}}|\d\d\ )|[01\ ]{{10}})       # not a date, nor binary
    (?:0[1-9]|\(0[1-9]\d{{0,3}}\)|0[1-9]\d{{1,3}}/)(?:{_GAP}?\d){{6,10}}
  | \(\d\d\)\ ?\d{{4,5}}-\d{{4}} | 1[3-9]\d[ -]\d{{4}}[ -]\d{{4}} | [6-9]\d{{4}}[ -]\d{{5}}
  | @\d{{10,15}}                                                 # a mention in WhatsApp
  | (?<=\b(?i:phone|tel|mobile|cell|whatsapp|(?:call|text)\ (?:me|us)|my\ number)\b
        (?:[.:\ ]|is|at|on|no|number){{1,6}})\d(?:[ -]?\d){{6,11}}
"""
_FLAGS = regex.VERBOSE | regex.VERSION1
_CANDIDATE = regex.compile(
    rf"""(?:(?<![A-Za-z0-9])(?=[\w(+@/-])|(?=-----))(?:    # most places fail here
      (?P<url>(?<!\w)[a-zA-Z][a-zA-Z+]{{1,15}}://[^\s<>"]*[^\s<>".,;:!?')\]])
    | {_PEM} | {_EMAIL} | {_KEY}
    | (?=[\d(+@])(?<![\w$€£¥\#@=/+-]|\d[.,:]|<(?=@)|<[@\w:]{{1,36}})
      (?:(?P<card>[2-6]\d{{3}}(?:[ -]?\d{{4}}){{3}}|3\d{{3}}[ -]?\d{{6}}[ -]?\d{{4,5}})
        | (?P<phone>{_PHONE})
      )(?![\w%€]|[.,:/-]\d)
    | (?P<run>(?<![\w+/-])[A-Za-z0-9_+/-]{{32,}}+={{0,2}}))""",
    _FLAGS,
)
_SECRET_URL = regex.compile(
    rf"""(?<=[/?&\#;=:])(?:
        (?<=://)[^/:@]*+:[^/@]++@ | webhooks/\d+/[\w-]{{20}} | hooks\.slack\.com/\w+/\w
      | {_KEY} | bot\d{{8,10}}:AA | (?<==){_EMAIL}
      | (?<=[?&\#;](?i:[\w-]{{0,20}}(?:token|secret|password|signature|api[_-]?key)
        |key|sig|pwd|auth)=)[^&]{{6}}
    )""",
    _FLAGS,
)
_STRETCH = regex.compile(r"[A-Z]+|[a-z]+|[0-9]+")
_WORD = regex.compile(r"[a-z]{4,}")
_ONE_CASE = regex.compile(r"(?:\w{1,12}[_-])?(?:[a-z0-9]{32,}+|[A-Z0-9]{32,}+)=*")
_MIN_PHONE_DIGITS = 7
_MIN_DIGITS_AFTER_ZERO = 10
_LONG_TEXT = 5000


def private_spans(text: str) -> Iterator[tuple[int, int]]:
    # Letting go of the GIL costs more than reading a short text does.
    for match in _CANDIDATE.finditer(text, concurrent=len(text) > _LONG_TEXT):
        if _is_private(match.lastgroup, match[0]):
            yield match.span()


def _is_private(kind: str | None, found: str) -> bool:
    match kind:
        case "url":
            return bool(_SECRET_URL.search(found, concurrent=len(found) > _LONG_TEXT))
        case "card":
            return _passes_luhn([int(mark) for mark in found if mark.isdecimal()])
        case "phone":
            least = _MIN_DIGITS_AFTER_ZERO if found[0] == "0" else _MIN_PHONE_DIGITS
            return sum(map(str.isdecimal, found)) >= least
        case "run":
            return _is_random(found[:200])
    return True


def _passes_luhn(digits: list[int]) -> bool:
    doubled = (sum(divmod(2 * digit, 10)) for digit in digits[-2::-2])
    return (sum(digits[::-2]) + sum(doubled)) % 10 == 0


def _is_random(run: str) -> bool:
    """Names and paths are made of words; a key keeps switching between cases and digits."""
    stretches = len(_STRETCH.findall(run, concurrent=False))
    if _ONE_CASE.fullmatch(run, concurrent=False):
        return stretches >= 6
    in_words = sum(map(len, _WORD.findall(run, concurrent=False)))
    mixed = run not in (run.lower(), run.upper())
    has_words = in_words > (0.35 if any(map(str.isdecimal, run)) else 0.15) * len(run)
    return mixed and stretches > 0.4 * len(run) and not has_words
