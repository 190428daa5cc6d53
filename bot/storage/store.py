"""The database and its tables, together."""

from pathlib import Path

from bot.storage.database import Database
from bot.storage.documents import Documents
from bot.storage.eraser import Eraser
from bot.storage.snapshots import Snapshots
from bot.storage.sources import Sources


class Store:
    def __init__(self, path: Path, key: str | None) -> None:
        self.database = Database(path, key)
        self.sources = Sources(self.database)
        self.documents = Documents(self.database)
        self.snapshots = Snapshots(self.database)
        self.eraser = Eraser(self.database)
