import subprocess
import sys

# In a process of its own, because other tests have compiled everything in this one.
SCRIPT = """
import gc
from numba.core.dispatcher import Dispatcher
from corpus_engine import AuthorModel, Estimator, Model, lab
from corpus_engine.library.shelves import Library
from corpus_engine.text.redaction import redacted
from corpus_engine.warmup import warm_up

def compiled():
    return sum(len(item.signatures) for item in gc.get_objects() if isinstance(item, Dispatcher))

warm_up()
before = compiled()
documents = Library().read("lighthouse").documents * 8
model = Model()
model.learn(redacted(documents))
model = Model.from_bytes(model.to_bytes())
for smoothing in ("none", "good-turing", "interpolated"):
    lab.explain(model, documents[0].text, estimator=Estimator(smoothing))
lab.tune(model), lab.tune(model, classroom=True), lab.compare(model), lab.entropy(model, stems=[4])
lab.predict(model, "the"), lab.reverse(model, "the ladle")
model.reply("good morning"), model.reply("the")
model.babble(style="invented"), model.babble(style="textbook", words=9)
model.babble("zzz", words=30), model.babble(like="Pip", order=1), model.perplexity("a", order=5)
model.held_out_perplexity(), model.forget(model.learn("one more")), model.forget([3, 9])
authors = AuthorModel(documents)
authors.rank(documents[0].text), authors.rank("x " * 900, "perplexity"), authors.held_out_accuracy()
assert compiled() == before > 0, (compiled(), before)
"""


def test_nothing_is_left_to_compile_during_a_command():
    result = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
