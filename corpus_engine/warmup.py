"""Compiling every kernel ahead of the first real query."""

from corpus_engine import lab
from corpus_engine.authors.model import AuthorModel
from corpus_engine.document import Document
from corpus_engine.ngrams.model import Model
from corpus_engine.text.redaction import redacted


def warm_up() -> None:
    """Takes several seconds after an install, and a fraction of one from then on."""
    documents = [Document("One fish. Two fish.", "a"), Document("Red fish, blue fish!", "b")]
    model = Model()
    model.learn(redacted(documents))
    redacted([*documents * 1000, Document("612 34 56 78")])  # also loads the numbering plans
    model.babble("One", words=9)
    model.reply("Fish?")
    model.held_out_perplexity()
    lab.compare(model)
    lab.explain(model, "Old fish")
    lab.reverse(model, "One fish")
    model.forget(model.learn("Old fish"))
    model.forget(model.learn([*documents, " ".join(map(str, range(500)))]))
    Model.from_bytes(model.to_bytes())
    authors = AuthorModel(documents)
    authors.rank("One old fish"), authors.rank("One fish. Two fish. " * 30)
