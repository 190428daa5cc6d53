"""N-gram language models that learn and forget one document at a time."""

from importlib import import_module
from typing import TYPE_CHECKING

from corpus_engine.authors.results import Attribution
from corpus_engine.errors import EngineError, TooLittleTextError, UnreadableFileError
from corpus_engine.options import Estimator, Tokenization
from corpus_engine.readers.options import ReadOptions
from corpus_engine.results import Babble, Perplexity

if TYPE_CHECKING:
    from corpus_engine.authors.model import AuthorModel
    from corpus_engine.document import Document
    from corpus_engine.ngrams.model import Model
    from corpus_engine.readers.files import read, read_paths
    from corpus_engine.soda.inference import infer_dialect
    from corpus_engine.text.detokenizer import detokenize
    from corpus_engine.text.tokenizer import tokenize
else:
    # Numba takes half a second to import, which `smarg --help` and `smarg soda` must not pay.
    _HOMES = {
        "AuthorModel": "authors.model",
        "Document": "document",
        "Model": "ngrams.model",
        "detokenize": "text.detokenizer",
        "infer_dialect": "soda.inference",
        "read": "readers.files",
        "read_paths": "readers.files",
        "tokenize": "text.tokenizer",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


__all__ = [
    "Attribution",
    "AuthorModel",
    "Babble",
    "Document",
    "EngineError",
    "Estimator",
    "Model",
    "Perplexity",
    "ReadOptions",
    "Tokenization",
    "TooLittleTextError",
    "UnreadableFileError",
    "detokenize",
    "infer_dialect",
    "read",
    "read_paths",
    "tokenize",
]
