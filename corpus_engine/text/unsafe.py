"""Pings, links and invites, found in finished text so that it cannot matter how tokens combined."""

import regex

_DOMAINS = "com|org|net|edu|gov|info|io|gg|co|me|tv|ly|be|uk|de|fr|ru|eu|app|dev|xyz"
_BODY = r"""[^\s<>"\u3000-\u303f，！？]"""
_REST = rf"(?:{_BODY}*(?:(?<=\(\w{{1,40}})\)|{_BODY}(?<![.,;:!?()\]'’”*|~`])))?"
# A name is tried from its first character alone, which keeps a search linear.
_UNSAFE = regex.compile(
    rf"""@(?:everyone|here) | <@[!&]?\d+>
      | (?<![a-z0-9.@-]) (?: [a-z0-9.@-]*+ :// {_REST}
          | [a-z0-9.@-]*? (?: www\.(?=\w) | discord(?:app)?\.(?:gg|com)
              | (?<=[a-z0-9])\.(?:(?:{_DOMAINS})(?![a-z0-9])|[a-z]{{2,6}}/(?=\w)) ) {_REST} )""",
    regex.VERBOSE | regex.IGNORECASE,
)
_CLUE = regex.compile(r"@|://|\.\w")
_MAX_PASSES = 8


def unsafe_spans(text: str) -> list[tuple[int, int]]:
    """Return where each ping, link or invite is."""
    if not _CLUE.search(text, concurrent=False):
        return []
    return [match.span() for match in _UNSAFE.finditer(text, concurrent=len(text) > 1000)]


def without_unsafe(text: str) -> str:
    """Closing a gap can make a new ping. A text built to do so again and again is dropped."""
    for _ in range(_MAX_PASSES):
        if not (spans := unsafe_spans(text)):
            return text.strip()
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        kept = [text[: edges[1]]]
        for start, end in zip(edges[2::2], edges[3::2], strict=True):
            piece = text[start:end].removeprefix(" " * kept[-1].endswith(" "))
            kept += filter(None, [piece])
        text = "".join(kept)
    return ""
