import io
import zipfile
from datetime import UTC, datetime
from pathlib import Path

from corpus_engine import read

BANNER = "=" * 62
CASES = Path(__file__).parents[2] / "cases"
THREE_LINES = [
    ("Mira", "is the oven still on"),
    ("Tom", "no, I turned it off"),
    ("Mira", "thank you"),
]


def case(name):
    return read((CASES / name).read_bytes(), name)


def turns(reading):
    return [(document.author, document.text) for document in reading.documents]


def first_time(reading):
    time = reading.documents[0].time
    return time and f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d %H:%M}"


def framed(frame, before=""):
    """The three lines, a minute apart from 18:02, where `frame` has {minute}, {name} and {text}."""
    lines = (
        frame.format(minute=f"0{n}", name=a, text=t) for n, (a, t) in enumerate(THREE_LINES, 2)
    )
    return before + "\n".join(lines) + "\n"


def said(text, name="upload"):
    return turns(read(text.encode(), name))


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()
