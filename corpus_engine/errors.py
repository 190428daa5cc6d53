"""Errors whose messages are fit to show a user: one line, with the cause and the cure."""

from collections.abc import Mapping


class EngineError(ValueError):
    """The input cannot be used as given."""


class TooLittleTextError(EngineError):
    """The model has not learned enough to answer."""


class UnreadableFileError(EngineError):
    """A file holds nothing that can be learned. In a zip or a folder, it is skipped and named."""

    #: What it is counted as there.
    reason = "unreadable file"

    def __init__(self, name: str, problem: str) -> None:
        super().__init__(f"{name} {problem}")
        self.name = name


class TooFewAuthorsError(TooLittleTextError):
    """There is nobody to tell apart."""

    def __init__(self, authors: list[str]) -> None:
        known = f"only one, {authors[0]}" if authors else "none"
        super().__init__(
            f"Guessing takes at least two authors, and the text learned so far has {known}. "
            "Add text by someone else, with its author named."
        )


class OverLimitError(UnreadableFileError):
    """`excess` finishes a sentence about the file, as in "has more than 10 lines"."""

    def __init__(self, name: str, excess: str) -> None:
        super().__init__(name, f"{excess}. Split it into parts.")
        self.excess = excess


class FileTooLargeError(OverLimitError):
    def __init__(self, name: str, max_bytes: int) -> None:
        super().__init__(name, f"holds more than {max_bytes / 1e6:g} MB")


class UnsupportedFileError(UnreadableFileError):
    """A file is not of a kind that holds text."""

    reason = "file with no readable text"


class WholeAccountError(UnreadableFileError):
    """An export holds someone's private chats, so all of it is refused."""


class UnwantedFileError(UnsupportedFileError):
    """A file is left out on purpose. In a zip or a folder, it is counted but not named."""

    def __init__(self, name: str, problem: str, reason: str) -> None:
        super().__init__(name, problem)
        self.reason = reason


class EmptyFileError(UnwantedFileError):
    def __init__(self, name: str, skipped: Mapping[str, int]) -> None:
        reasons = ", ".join(f"{reason}: {total:,}" for reason, total in skipped.items())
        problem = f"has nothing to learn ({reasons})" if reasons else "is empty"
        super().__init__(name, f"{problem}. Choose a file with some text in it.", "empty file")
