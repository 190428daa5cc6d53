"""Tokens back to text, where the corpus cannot say how they were spaced."""

from collections.abc import Iterable

import regex

from corpus_engine.text.patterns import UNSPACED

_HUGS_LEFT = regex.compile(r"[,;:…%)\]}’”»،؛؟۔।॥։።、。，：；！？）」』]|[.!?]+|['’]s|-{2,}|[—\s]")
_HUGS_RIGHT = regex.compile(r"[(\[{‘“„«¿¡\p{Sc}、。，：；！？（「『]|-{2,}|[—\s]")
_PAIRED = regex.compile(r"[\"']|\*+|~~|`+|\|\|")


def detokenize(tokens: Iterable[str]) -> str:
    """Join chat tokens into naturally spaced text."""
    text = Joiner()
    for token in tokens:
        text.add(token, text.glues(token))
    return str(text)


class Joiner:
    """Text built one token at a time."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._last = ""
        self._open: set[str] = set()

    def __str__(self) -> str:
        return "".join(self._parts)

    def glues(self, token: str) -> bool:
        """Whether convention writes this token straight after the last one."""
        last = self._last
        return bool(
            token in self._open
            or last in self._open
            or _HUGS_LEFT.fullmatch(token)
            or _HUGS_RIGHT.fullmatch(last)
            or (UNSPACED.match(token) and UNSPACED.match(last[-1:]))
        )

    def add(self, token: str, glued: bool, gap: str = " ") -> str:
        """Return the token as it was written, with any gap before it."""
        self._parts.append(token if glued or not self._last else gap + token)
        self._last = token
        if _PAIRED.fullmatch(token):
            self._open ^= {token}
        return self._parts[-1]
