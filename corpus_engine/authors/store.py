"""The documents that an author model holds, cut into passages and indexed."""

import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import compress
from operator import attrgetter

import numpy as np

from corpus_engine.arrays import Ids, Longs, Records, grown, spans
from corpus_engine.authors.index import PassageIndex
from corpus_engine.document import Document, batches
from corpus_engine.errors import EngineError
from corpus_engine.text.splitting import normalized
from corpus_engine.text.vocabulary import Vocabulary

PASSAGE_CHARACTERS = 1000

_RECORD = np.dtype(
    [
        ("held", np.bool_),
        ("author", np.int32),
        ("time", np.float64),
        ("text_hash", np.int64),
        ("id_hash", np.int64),
        ("first_passage", np.int64),
        ("passages", np.int64),
    ],
    align=True,
)
_FORGOTTEN = Document("")
_STEP = 200_000
# A Document with its time, ID and author, and its place in two lists.
_BYTES_PER_DOCUMENT = 250


class PassageStore:
    """Documents are numbered as they arrive. A forgotten one leaves a gap."""

    def __init__(self) -> None:
        self.index = PassageIndex()
        self.authors = Vocabulary()
        self.documents: list[Document] = []
        self._records: Records = np.zeros(1, _RECORD)
        self._lengths: Ids = np.zeros(1, np.int32)
        self._text_bytes = 0

    @property
    def records(self) -> Records:
        return self._records[: len(self.documents)]

    @property
    def lengths(self) -> Ids:
        """The characters in each passage."""
        return self._lengths[: len(self.index.passages)]

    @property
    def nbytes(self) -> int:
        parts = (self.index, self.authors, self.records, self.lengths)
        documents = self._text_bytes + _BYTES_PER_DOCUMENT * len(self.documents)
        return documents + sum(part.nbytes for part in parts)

    @property
    def is_mostly_gaps(self) -> bool:
        held, passages = self.records["held"], self.records["passages"]
        return bool(2 * passages.sum(where=held) < len(self.lengths))

    def held(self, without: Collection[int] = ()) -> list[Document]:
        held = self.records["held"].copy()
        held[list(without)] = False
        return list(compress(self.documents, held.tolist()))

    def add(self, documents: list[Document]) -> None:
        added: list[str] = []
        for some in batches(documents, _STEP):
            cut = [passages_of(document.text) for document in some]
            passages = [passage for several in cut for passage in several]
            start, first = len(self.documents), len(self.index.passages) + len(added)
            self._records = grown(self._records, start + len(some))
            new = self._records[start : start + len(some)]
            new["held"], new["passages"] = True, list(map(len, cut))
            new["first_passage"] = first + np.cumsum(new["passages"]) - new["passages"]
            new["author"] = self.authors.numbers([item.author or "" for item in some], add=True)
            new["time"] = [np.nan if item.time is None else item.time for item in some]
            for field in ("text", "id"):
                new[f"{field}_hash"] = list(map(hash, map(attrgetter(field), some)))
            self._lengths = grown(self._lengths, first + len(passages))
            self._lengths[first : first + len(passages)] = list(map(len, passages))
            self._text_bytes += _bytes_of(some, cut)
            self.documents += some
            added += passages
        self.index.add(added)

    def remove(self, documents: list[Document]) -> None:
        numbers = self.numbers(documents)
        if len(numbers) < len(documents):
            raise EngineError("Only documents that were learned can be forgotten.")
        self._text_bytes -= _bytes_of(documents, (passages_of(item.text) for item in documents))
        self.records["held"][numbers] = False
        for number in numbers:
            self.documents[number] = _FORGOTTEN
        for row in self._passages(numbers).tolist():
            self.index.passages[row] = ""

    def numbers(self, documents: list[Document]) -> list[int]:
        """Return the number of each of these documents that is held."""
        wanted, numbers = Counter[Document](), []
        for document in documents:
            wanted[document] += 1
        hashes = [hash(document.text) for document in wanted]
        for number in self._held_where("text_hash", hashes):
            if wanted[self.documents[number]]:
                wanted[self.documents[number]] -= 1
                numbers.append(number)
        return numbers

    def find(self, text: str, id: str | None) -> list[int]:
        """Return the documents with this ID, or else the newest with this text and no other ID."""
        if id is not None:
            alike = self._held_where("id_hash", [hash(id)])
            if found := [number for number in alike if self.documents[number].id == id]:
                return found
        copies = [n for n in self._copies({text}) if None in (id, self.documents[n].id)]
        return copies[:1] or self._paragraphs_of(text)

    def copy_of(self, document: Document) -> list[int]:
        """Return the document itself if it is held, or else its paragraphs."""
        return self.numbers([document]) or self._paragraphs_of(document.text)

    def _paragraphs_of(self, text: str) -> list[int]:
        """Return the documents of one author that are this text's paragraphs, if all are held."""
        paragraphs = Counter(text.split("\n\n"))
        if paragraphs.total() == 1:
            return []
        found = defaultdict[str | None, list[int]](list)
        taken = Counter[tuple[str | None, str]]()
        for number in self._copies(paragraphs):
            copy = self.documents[number]
            if taken[copy.author, copy.text] < paragraphs[copy.text]:
                taken[copy.author, copy.text] += 1
                found[copy.author].append(number)
        return next((some for some in found.values() if len(some) == paragraphs.total()), [])

    def _copies(self, texts: Collection[str]) -> list[int]:
        """Return the documents with any of these texts, the newest first."""
        copies = [
            (copy.time or 0, copy.author, copy.time is None, number)
            for number in self._held_where("text_hash", list(map(hash, texts)))
            if (copy := self.documents[number]).text in texts
        ]
        return [copy[-1] for copy in sorted(copies, reverse=True)]

    def _held_where(self, field: str, hashes: list[int]) -> list[int]:
        records = self.records
        column = records[field]
        found = np.flatnonzero(column == hashes[0] if len(hashes) == 1 else np.isin(column, hashes))
        numbers: list[int] = found[records["held"][found]].tolist()
        return numbers

    def _passages(self, numbers: list[int]) -> Longs:
        return spans(self.records["first_passage"][numbers], self.records["passages"][numbers])


def passages_of(text: str) -> list[str]:
    """Cut a long text at spaces, so that a book counts as many messages would."""
    text = normalized(text.strip())
    if len(text) <= PASSAGE_CHARACTERS:
        return [text]
    # In a long text, line breaks and indents are the typesetter's rather than the author's.
    return [" ".join(passage.split()) for passage in pieces_of(text, PASSAGE_CHARACTERS)]


def pieces_of(text: str, most: int) -> list[str]:
    """Cut a text into pieces of at most this many characters, after a space if one is near."""
    pieces, start = [], 0
    while (end := start + most) < len(text):
        end = text.rfind(" ", end - most // 2, end) + 1 or end
        pieces.append(text[start:end])
        start = end
    return [*pieces, text[start:]]


def _bytes_of(documents: list[Document], cut: Iterable[list[str]]) -> int:
    """A passage that is the whole of its document shares its string."""
    return sum(
        sys.getsizeof(item.text) * (1 if passages[0] is item.text else 2)
        for item, passages in zip(documents, cut, strict=True)
    )
