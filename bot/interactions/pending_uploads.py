"""Uploads that wait in memory to be confirmed, held to a budget."""

from collections import Counter
from typing import NamedTuple

from bot.interactions.confirmation import Confirmation
from bot.storage.tables.sources import Label
from bot.views.train import CROWDED_OUT

# Generous for what a chat message takes in memory besides its text.
_BYTES_A_DOCUMENT = 250


class _Question(NamedTuple):
    buttons: Confirmation
    user_id: int
    nbytes: int


class PendingUploads:
    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._questions: list[_Question] = []

    def add(self, buttons: Confirmation, user_id: int, label: Label) -> None:
        nbytes = label.bytes + _BYTES_A_DOCUMENT * label.documents
        self._questions.append(_Question(buttons, user_id, nbytes))

    async def trim(self) -> None:
        """Withdraw the oldest questions of whoever holds most. The newest always stays."""
        while question := self._one_too_many():
            await question.buttons.withdraw(CROWDED_OUT)

    def _one_too_many(self) -> _Question | None:
        self._questions = [item for item in self._questions if not item.buttons.is_finished()]
        held: Counter[int] = Counter()
        for question in self._questions:
            held[question.user_id] += question.nbytes
        if held.total() <= self._budget:
            return None
        return max(self._questions[:-1], key=lambda item: held[item.user_id], default=None)
