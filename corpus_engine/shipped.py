"""The files in data/."""

from importlib.resources import files


def shipped(path: str) -> bytes:
    return files("corpus_engine.data").joinpath(path).read_bytes()
