"""Taking contact details and keys out of documents before they are learned."""

import re
from hashlib import blake2s

import numpy as np
from msgspec.structs import replace

from corpus_engine.arrays import Bytes, Flags, Ids, brief_kernel, kernel
from corpus_engine.document import Document, batches
from corpus_engine.pipeline import map_ahead
from corpus_engine.text.pii.detection import private_spans
from corpus_engine.text.pii.folding import ASCII_OF

_BATCH_CHARACTERS, _BULK_CHARACTERS = 500_000, 20_000
_MAX_PASSES, _MAX_PAIRS = 4, 4
_CONTACT = re.compile(r"[^\s@]+@[^\s@.]+\.[^@]+|\W*\d(?:\W*\d){6,14}\W*")
_PAIRS = frozenset(["()", "<>", "[]", '""', "''", "``", "__", "**", "~~", "||", "（）", "「」"])
_SEPARATOR = 0
# The last letters of token, secret, password, signature, key, sig and auth.
_ENDS_SECRET = np.isin(np.arange(128), list(b"ntdeygh"))


def redacted(documents: list[Document]) -> list[Document]:
    """Return the documents less their e-mail addresses, phone and card numbers, and keys.

    One with nothing left is dropped, and an author known only by a number or address is renamed.
    """
    kept: list[Document] = []
    names: dict[str | None, str | None] = {None: None}
    runs = list(batches(documents, _BATCH_CHARACTERS))
    for batch, suspects in zip(runs, map_ahead(_suspects_in, runs), strict=True):
        authors = {document.author for document in batch}
        names.update((name, _public_name(name)) for name in authors.difference(names) if name)
        if renamed := {name for name in authors if name and names[name] != name}:
            for at, document in enumerate(batch):
                if document.author in renamed:
                    batch[at] = replace(document, author=names[document.author])
        for at in reversed(suspects):
            text = _without_private(batch[at].text)
            if not text:
                del batch[at]
            elif text != batch[at].text:
                batch[at] = replace(batch[at], text=text)
        kept += batch
    return kept


def redacted_text(text: str) -> str:
    """Return a text as `redacted` would leave it, which may be empty."""
    return "".join(document.text for document in redacted([Document(text)]))


def _suspects_in(documents: list[Document]) -> list[int]:
    separator = chr(_SEPARATOR)
    joined = separator.join([document.text.replace(separator, "?") for document in documents])
    codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.int32)
    scan = _suspects_in_bulk if len(codes) > _BULK_CHARACTERS else _suspects
    return np.flatnonzero(scan(codes, ASCII_OF, len(documents))).tolist()


def _public_name(name: str) -> str:
    if not _CONTACT.fullmatch(name):
        return name
    # Short, so that thousands of numbers share each name and none can be worked out from it.
    spelling = "".join(filter(str.isalnum, name.lower()))
    return f"Contact {blake2s(spelling.encode(), digest_size=2).hexdigest()}"


def _without_private(text: str) -> str:
    """Closing a gap can make a new number. A text built to do so again and again is dropped."""
    for _ in range(_MAX_PASSES):
        if not (spans := list(private_spans(text))):
            return text
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        text = _joined([text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)])
    return ""


def _joined(pieces: list[str]) -> str:
    """Close the gaps between pieces, with any brackets, quotes or Markdown around each."""
    done = pieces[:1]
    for after in pieces[1:]:
        before = done.pop() if done else ""
        for _ in range(_MAX_PAIRS):
            if before[-1:] + after[:1] not in _PAIRS:
                break
            before, after = before[:-1], after[1:]
        if after[:1] in tuple(" \n.,;:!?)"):
            before = before.rstrip(" ")
        if before.endswith("\n"):
            after = after.lstrip(" ").removeprefix("\n")
        done += filter(None, (before, after))
    text = "".join(done).strip()
    return text if text.strip(" \n.,;:!?/") else ""


@kernel
def _suspects_in_bulk(codes: Ids, ascii_of: Bytes, count: int) -> Flags:
    return _suspects(codes, ascii_of, count)


@brief_kernel
def _suspects(codes: Ids, ascii_of: Bytes, count: int) -> Flags:
    """Flag the few texts worth matching: every rule needs one of these signs."""
    flags = np.zeros(count, np.bool_)
    text = digits = gap = run = capitals = dashes = 0
    previous = 32
    for code in codes:
        byte = ascii_of[code]
        if 97 <= byte <= 122:
            run += 1
            digits = 0
        elif 48 <= byte <= 57:
            run, capitals, digits, gap = run + 1, capitals + 1, digits + 1, 0
            flags[text] |= digits >= 7
        elif 65 <= byte <= 90:
            flags[text] |= dashes >= 5 and previous == 45  # -----BEGIN
            run, capitals, digits = run + 1, capitals + 1, 0
        else:
            flags[text] |= run >= 20 and capitals >= 3
            flags[text] |= byte == 64 and previous > 32  # @
            flags[text] |= byte == 61 and run >= 3 and _ENDS_SECRET[previous | 32]  # =
            dashes = dashes * (previous == 45) + 1 if byte == 45 else 0
            gap += 1
            digits *= gap <= 3 and byte not in (44, 58, _SEPARATOR)  # , and :
            if byte in (43, 45, 47, 95):  # + - / _
                run += 1
            else:
                run = capitals = 0
            text += byte == _SEPARATOR
        previous = byte
    flags[text] |= run >= 20 and capitals >= 3
    return flags
