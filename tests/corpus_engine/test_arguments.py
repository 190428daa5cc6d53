import pytest

from corpus_engine import AuthorModel, Document, EngineError, Estimator, Model, read, read_paths
from tests.corpus_engine.helpers import trained


@pytest.mark.parametrize(
    ("call", "problem"),
    [
        (lambda m: m.learn(Document(5)), "as str"),
        (lambda m: m.learn([Document("a", time="noon")]), "a Document's time as float or None"),
        (lambda m: m.perplexity("a", estimator="laplace"), "estimator as Estimator, not as str"),
        (lambda m: m.forget(5), "ids as Iterable, not as int"),
        (lambda m: m.forget(["a"]), "each of ids as int"),
        (lambda m: m.babble(5), "as str"),
        (lambda m: m.babble(style="natural", words="3"), "words as int or None"),
        (lambda _: Model.from_bytes("x"), "data as bytes"),
        (lambda _: read("text"), "data as bytes"),
        (lambda _: read_paths([5]), "not as int"),
        (lambda _: Estimator("add-sigma", sigma="1"), "as a number"),
        (lambda _: AuthorModel([5]), "each of documents as Document"),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(call, problem):
    with pytest.raises(EngineError, match=problem):
        call(trained("a b"))


def test_a_callers_own_error_is_left_alone():
    with pytest.raises(TypeError, match="abs"):
        trained("a b").babble(forbidden=abs, seed=1, chaos=0, avoid=["a"])


def test_one_path_needs_no_list(tmp_path):
    (path := tmp_path / "a.txt").write_text("a b")
    assert read_paths(str(path)) == read_paths(path) == read_paths([path])
