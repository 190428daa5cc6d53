import re

from hypothesis import given
from hypothesis import strategies as st

from corpus_engine import Document
from corpus_engine.authors.counter import PLAIN, SESSIONS, UNIT
from corpus_engine.authors.features import features_of, hash_ngrams
from corpus_engine.authors.stats import AuthorStats
from corpus_engine.authors.store import PassageStore

TEXTS = st.text("abAB1 ,!", min_size=1, max_size=15).map(str.strip).filter(bool)


def grams(text):
    """The n-grams in docs/maths.md, written for clarity."""
    shape = re.sub(r"\d+", "0", re.sub("[A-Z]+", "A", re.sub("[a-z]+", "a", text)))
    views = {
        (1, 2, 3, 4, 5): text,
        (1, 2): re.findall(r"\w+|\S", text.lower()),
        (2, 3, 5, 8): shape,
        (2, 3): re.findall(r"[^\w ]", text),
    }
    found = {sum(text.count(" ") + 1 >= edge for edge in (2, 3, 5, 8, 13))}
    for orders, symbols in views.items():
        padded = ("start", *symbols, "end")
        found |= {
            (orders, padded[at : at + n]) for n in orders for at in range(len(padded) - n + 1)
        }
    return found


@given(st.lists(st.tuples(TEXTS, st.sampled_from("pq"), st.sampled_from([0, 9, 1e6]))), TEXTS)
def test_it_counts_the_messages_and_sessions_with_each_n_gram(messages, query):
    messages += [("a", "p", 0), ("b", "q", 0)]
    store = PassageStore()
    store.add([Document(*message) for message in messages])
    stats, held = AuthorStats(store), [(grams(text), *rest) for text, *rest in messages]

    def expected(gram):
        times = [[t for own, by, t in held if by == name and gram in own] for name in stats.names]
        return [[len(own) for own in times], [len({t > 9 for t in own}) for own in times]]

    for _ in ("counted", "remembered"):
        found = stats.count(features_of(hash_ngrams([query])).keys)[:, [PLAIN, SESSIONS]] / UNIT
        assert sorted(found.tolist()) == sorted(map(expected, grams(query)))
