"""Attribution problems of many shapes, made from the fitting rooms, files and books."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from string import ascii_lowercase
from typing import NamedTuple
from zlib import crc32

from benchmarks.rooms import (
    FITTING_MESSAGES,
    FITTING_WORKS,
    evened,
    fitting_rooms,
    flattened,
    read_authors,
    split,
    split_authors,
)
from corpus_engine import Document, read_paths
from corpus_engine.authors.holdout import thinned
from corpus_engine.authors.store import pieces_of

_ALPHABETS = (*[ascii_lowercase] * 3, "αβγδεζηθικλμνξπρστυφω", "אבגדהוזחטיכלמנסעפצקרשת")


class Problem(NamedTuple):
    #: What it was made from.
    source: str
    train: list
    test: list
    #: Strangers' texts.
    others: list
    #: How many of the tests to use.
    size: int


def joined(documents, random, sizes=(4, 12, 12, 20, 40, 150)):
    """Run each author's messages together, as stand-ins for letters and essays."""
    texts, found = {}, []
    for document in documents:
        texts.setdefault(document.author, []).append(document.text)
    for author, own in texts.items():
        while own:
            size = random.choice(sizes)
            found.append(Document(" ".join(own[:size]), author))
            del own[:size]
    return found


def first_tries(documents, random):
    """Yield a handful of messages, tested on others and on fragments, as a new user would."""
    active = [name for name, _ in Counter(item.author for item in documents).most_common(12)]
    own = {name: [Document(d.text, name) for d in documents if d.author == name] for name in active}
    for _ in range(90):
        train, test, size = [], [], random.choice((1, 2, 3, 5, 12))
        for name in random.sample(active, random.choice((2, 2, 3, 5))):
            some = random.sample(own[name], size + 2)
            words = random.choice(some[2:]).text.split()
            fragment = words[random.randrange(len(words)) :][: random.choice((1, 2, 4))]
            train += some[2:]
            test += [*some[:2], Document(" ".join(fragment), name)]
        yield train, test, documents, 15


def repeated_tries(documents):
    """Yield first tries whose messages were each sent several times, as when trying a bot out."""
    random = Random(1)
    for train, test, others, size in first_tries(documents, random):
        yield Problem("repeated", train * random.choice((2, 3, 6)), test, others, size)


def stretches(documents, random):
    """Yield many cuts through a room, so that no one spell of activity is taken for a rule."""
    large = [size for size in (50_000, 150_000) if size < len(documents)]
    for most in (*random.choices((3000, 5000, 8000, 15_000), k=100), *large * 30):
        length = int(min(len(documents), most) * random.uniform(0.6, 1))
        start = random.randrange(len(documents) - length + 1)
        train, test, _ = split(documents[start : start + length], 10)
        if len({item.author for item in train}) > 2 and len(test) >= 150:
            yield train, test, [], 400 if most in large else 150


def garbled(document, random):
    """Keep a text's capitals, spaces and marks, but draw its letters at random."""
    letters = random.choice((*_ALPHABETS, "".join(filter(str.isalpha, document.text.lower()))))

    def drawn(letter):
        return random.choice(letters.upper() if letter.isupper() else letters)

    text = "".join(drawn(c) if c.isalpha() else c for c in document.text)
    return Document(text, document.author)


def logographic(documents):
    """Write each word as one of 3,000 characters, as a stand-in for other unspaced scripts."""

    def character(word):
        return chr(ord("一") + crc32(word[0].strip().lower().encode()) % 3000)

    return [Document(re.sub(r"\w+ *", character, d.text), d.author, d.time) for d in documents]


def logographic_rooms(documents):
    for length in (300, 1000, 4000):
        train, test, others = map(logographic, split(documents[-length:], 10))
        if len({item.author for item in train}) > 1:
            yield Problem("logographic", train, test, others, 200)


def subsets(documents, random):
    """Yield other casts than the most active, so that the weights meet many authors."""
    for _ in range(min(len(documents) // 300, 250)):
        start = random.randrange(max(1, len(documents) - 15_000))
        some = documents[start : start + random.randrange(3000, 15_000)]
        active = [name for name, _ in Counter(item.author for item in some).most_common(25)]
        names = set(random.sample(active, min(len(active), 14)))
        train, test, _ = split([item for item in some if item.author in names], 10)
        if len({item.author for item in train}) > 2 and len(test) >= 100:
            yield train, test, [], 100


def splits(documents, random):
    """Yield a room at many sizes and stages, with few authors and many, with dates and without."""
    for end in (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1):
        so_far = documents[: int(end * len(documents))]
        few, many = split(so_far, 10), split(so_far, 50)
        yield *few, min(len(few[0]) // 4 + 50, 2000)
        if len(many[0]) > 1.1 * len(few[0]):
            yield *many, 500
        yield few[0], joined(few[1], random), joined(few[2], random), 60
        start = random.randrange(len(documents) - 1500)
        length = random.choice((15, 60, 250, 1000))
        after = documents[start + length :][:500]
        yield documents[start : start + length], after, after, 40
    cut = len(documents) * 8 // 10
    after = documents[cut : cut + 3000]
    yield documents[max(0, cut - 12_000) : cut], after, after, 100
    yield from first_tries(documents, random)
    yield from stretches(documents, random)
    yield from subsets(documents, random)
    for authors in (3, 5, 10, 25):
        train, test = evened(documents, authors)
        yield train, test, documents, 1000
    active = [name for name, _ in Counter(item.author for item in documents).most_common(30)]
    for names in (active[:10], active[:5], random.sample(active[:8], 2), active[2:]):
        undated = [Document(item.text, item.author) for item in documents if item.author in names]
        # Whole runs are held out, or a message's neighbours would give it away.
        train, test = (
            [item for at, item in enumerate(undated) if (at // 100 % 5 == 0) == held_out]
            for held_out in (False, True)
        )
        yield train, test, documents, min(len(train) // 6 + 50, 1500)
        yield joined(train, random), joined(test, random), joined(documents, random), 60
        # However little of an author there is to learn from, a long text should find them.
        limits = {name: random.choice((30, 100, 300, 3000)) for name in names}
        uneven = [
            d for name in names for d in [x for x in train if x.author == name][: limits[name]]
        ]
        yield joined(uneven, random), joined(test, random), [], 100


def read_shelves(corpora):
    """Return each author's books, each as its paragraphs."""
    shelves = {}
    for path in sorted(Path(corpora, "books").glob("*.txt")):
        author = path.stem.split("-")[0]
        texts = [Document(item.text, author) for item in read_paths([path])[0].documents]
        shelves.setdefault(author, []).append(texts)
    return shelves


def book_splits(shelves, random):
    """Yield prose by unevenly represented authors, tested on another book where there is one."""
    for _ in range(24):
        train, test = [], []
        chosen = random.sample(sorted(shelves), random.choice((2, 3, 4)))
        for author, books in shelves.items():
            whole = [item for book in random.sample(books, len(books)) for item in book]
            start, size = random.randrange(len(whole) // 8), random.choice((10, 40, 150, 600))
            train += whole[start : start + min(size, len(whole) // 3)] * (author in chosen)
            test += thinned(joined(whole[-len(whole) // 4 :], random), 12) + thinned(whole[-99:], 6)
        yield train, test, test, 72


def message_splits(authors, random):
    """Yield some senders' messages, from a few each to thousands, alone and run together."""
    for _ in range(240):
        random.shuffle(authors)
        count, most, runs = (
            random.choice((3, 5, 8, 10, 12)),
            random.choice((30, 200, 2000, 2000)),
            [],
        )
        for own in authors[:count]:
            length = int(min(len(own), most) * random.uniform(0.3, 1))
            runs.append(own[random.randrange(len(own) - length + 1) :][:length])
        train, test = flattened(
            (own[: len(own) * 4 // 5], own[len(own) * 4 // 5 :]) for own in runs
        )
        others = [item for own in authors[count:] for [item] in own]
        yield train, test, others, 300
        yield train, joined(test, random, (60,)), joined(others, random, (60,)), 10


def work_splits(authors, random):
    """Yield prose by few authors or many, evenly or not, in excerpts of every length.

    The tests are mostly from another work, but texts on one subject are attributed too.
    """
    for _ in range(120):
        random.shuffle(authors)
        count, pairs = random.choice((2, 3, 5, 10, 16, 24, 28, 28)), []
        sizes = random.choice(((24,), (24,), (6,), (3, 6, 12, 24, 24), (2, 8, 24)))
        is_mixed = random.random() < 0.25
        for own in authors[:count]:
            first, *rest = random.sample(own, len(own))
            if is_mixed:
                pieces = random.sample([item for work in own for item in work], len(first) + 12)
                first, rest = pieces[12:], [pieces[:12]]
            pairs.append(([first[: random.choice(sizes)]], rest))
        train, test = flattened(pairs)
        others = [item for own in authors[count:] for item in own[0]]
        yield train, excerpts(test, random), excerpts(others, random), min(12 * count, 150)


def excerpts(pieces, random):
    """Return runs of consecutive pieces, most of them cut to a piece or less."""
    runs = joined(pieces, random, (*[1] * 12, 3, 8))
    lengths = (150, 400, 700, 1500, None, None, None, None)
    return [Document(run.text[: random.choice(lengths)], run.author) for run in runs]


def essays(documents):
    """Return the text of each author who wrote a good deal, in order, as pieces of one length."""
    texts = defaultdict(list)
    for document in documents:
        texts[document.author].append(document.text)
    cut = {name: pieces_of(" ".join(own), 3000)[:-1] for name, own in texts.items()}
    return [[Document(text, name) for text in own] for name, own in cut.items() if len(own) > 3]


def career_splits(authors, random):
    """Yield a stretch of some authors' pieces, tested on how it goes on."""
    for _ in range(60):
        train, test, count = [], [], random.choice((3, 10, 20, 40))
        cast = random.sample(authors, min(len(authors), count + 5))
        for own in cast[5:]:
            length = min(len(own), random.choice((9, 18, 36)))
            some = own[random.randrange(len(own) - length + 1) :][:length]
            train += some[: length * 2 // 3]
            test += some[length * 2 // 3 :]
        others = [item for own in cast[:5] for item in own]
        yield train, excerpts(test, random), excerpts(others, random), 80


def parts_of(books, size=30):
    """Take each part of a book for an author, as a stand-in for colleagues who write alike."""
    cut = [pieces for book in books for pieces in essays(book)]
    return [
        [Document(item.text, f"{number} {at}") for item in pieces[at : at + size]]
        for number, pieces in enumerate(cut)
        for at in range(0, min(len(pieces) - size // 2, 4 * size), size)
    ]


def problems_of(rooms, corpora):
    random, names, shelves = Random(0), fitting_rooms(rooms), read_shelves(corpora)
    prose = [book for books in shelves.values() for book in books]
    for name in names:
        for train, test, others, size in splits(rooms[name], random):
            # A third of the strangers are from another room, or a book.
            elsewhere = random.choice(
                [rooms[other] for other in names if other != name] + prose[::2]
            )
            known = {item.author for item in train}
            others = thinned([item for item in others if item.author not in known], size)
            others += [
                Document(item.text) for item in random.choices(elsewhere, k=len(others) // 2)
            ]
            if len(known) > 1:
                yield Problem(name, train, test, others, size)
    for parts in book_splits(shelves, random):
        yield Problem("books", *parts)
    for name, cut in ((FITTING_MESSAGES, message_splits), (FITTING_WORKS, work_splits)):
        authors = read_authors(corpora, name)
        # The benchmark's tests are kept back. It has none by the least active senders.
        kept = [train for train, _ in split_authors(authors)]
        kept = [own for own in kept + authors[len(kept) :] if len(own) > 1]
        for parts in cut(kept, random):
            yield Problem(name, *parts)
    for name in names:
        yield from logographic_rooms(rooms[name])
        yield from repeated_tries(rooms[name])
    talkers = essays(item for name in names for item in rooms[name])
    for source, authors in (("talkers", talkers), ("colleagues", parts_of(prose))):
        for parts in career_splits(authors, random):
            yield Problem(source, *parts)
