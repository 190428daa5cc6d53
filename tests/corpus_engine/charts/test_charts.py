import io

import numpy as np
import pytest
from PIL import Image, ImageColor

from corpus_engine import Estimator, infer_dialect, lab
from corpus_engine.charts import experiments, lettering, surprise
from corpus_engine.charts.canvas import COLOURS, drawing
from corpus_engine.charts.dialect import dialect_chart
from corpus_engine.charts.surprise import surprise_chart
from corpus_engine.lab.prediction import Prediction
from corpus_engine.soda.tables import read_table
from tests.corpus_engine.helpers import trained, zipf

# Matplotlib warns whenever it draws a box for a missing glyph, or cannot fit a layout.
pytestmark = pytest.mark.filterwarnings("error::UserWarning")

AWKWARD = r"$\frac$ _x 你好 नमस्ते مرحبا สวัสดี 🥹 " + "\U000e0fff \x07 " + "w" * 300
TABLE = "state,a,你好\n$\\frac$,.5,.5\n日本,.1,.9".encode()


@pytest.fixture(params=["installed fonts", "only the base font"])
def fonts(request, monkeypatch):
    if request.param == "only the base font":
        base = lettering._fonts()[:1]
        monkeypatch.setattr(lettering, "_fonts", lambda: base)
    lettering._family_of.cache_clear()
    yield request.param
    lettering._family_of.cache_clear()


@pytest.fixture(scope="module")
def model():
    return trained([*AWKWARD.split(), *zipf(60)] * 2, tokens="whitespace")


CHARTS = {
    "surprise": lambda m: surprise_chart(lab.explain(m, AWKWARD * 30)),
    "infinite": lambda m: surprise_chart(lab.explain(m, "w1 zz", estimator=Estimator("none"))),
    "tuning": lambda m: experiments.tuning_chart(lab.tune(m)),
    "comparison": lambda m: experiments.comparison_chart(lab.compare(m, order=1)),
    "entropy": lambda m: experiments.entropy_chart(lab.entropy(m, "_$\\frac$ 你好", stems=[1])),
    "reversal": lambda m: experiments.reversal_chart(lab.reverse(m, "w1 zz")),
    "prediction": lambda m: experiments.prediction_chart(lab.predict(m, count=99)),
    "dialect": lambda _: dialect_chart(infer_dialect("a", table=read_table(TABLE, "t"))),
}


@pytest.mark.parametrize("name", CHARTS)
def test_every_chart_is_an_opaque_png_with_alt_text_and_no_boxes(model, fonts, name):
    chart = CHARTS[name](model)
    picture = Image.open(io.BytesIO(chart.png))
    assert picture.format == "PNG"
    assert picture.convert("RGBA").getextrema()[3] == (255, 255)
    assert len(picture.getcolors(1 << 20)) > 50
    assert len(chart.alt) > 30


def test_a_label_that_no_font_covers_is_numbered_and_keyed(fonts):
    letter = lettering.Lettering()
    assert letter("привет") == ("привет", [lettering.BASE_FONT])
    assert [letter(text)[0] for text in ("\U000e0fff", "\x07", "\U000e0fff")] == [
        "[1]",
        "[2]",
        "[1]",
    ]
    assert letter.key == {"[1]": "\U000e0fff", "[2]": "\x07"}


def test_a_run_against_the_texts_direction_keeps_its_own(model):
    with drawing(1) as canvas:
        boxes = surprise._lay_out(canvas, lab.explain(model, "אחת שתיים one two").surprises)
    placed = sorted(surprise._in_visual_order(boxes), key=lambda box: box.left)
    assert [box.text for box in placed] == ["¶", "one", "two", "שתיים", "אחת"]


def test_bars_are_as_long_as_their_probabilities():
    chart = experiments.prediction_chart(Prediction({"a": 0.6, "b": 0.3}, None, ""))
    pixels = np.asarray(Image.open(io.BytesIO(chart.png)).convert("RGB"))
    lengths = (pixels == ImageColor.getrgb(COLOURS[0])).all(axis=2).sum(axis=1)
    longest, shortest = lengths.max(), lengths[lengths > 0].min()
    assert longest / shortest == pytest.approx(2, abs=0.02)
