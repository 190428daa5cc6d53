"""A finished picture."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Chart:
    """`key` spells out the labels that no font could draw, and that the picture numbers instead."""

    png: bytes
    alt: str
    key: dict[str, str]
