"""The database and its tables, together."""

from pathlib import Path

from bot.storage.authors import Authors
from bot.storage.channels import Channels
from bot.storage.commands import SyncedCommands
from bot.storage.database import Database
from bot.storage.documents import Documents
from bot.storage.duplicates import Duplicates
from bot.storage.eraser import Eraser
from bot.storage.jobs import Jobs
from bot.storage.links import Links
from bot.storage.messages import Messages
from bot.storage.preferences import Preferences
from bot.storage.presence import Presence
from bot.storage.removals import Removals
from bot.storage.snapshots import Snapshots
from bot.storage.sources import Sources
from bot.storage.tombstones import Tombstones


class Store:
    def __init__(self, path: Path, key: str | None, pause: float = 0) -> None:
        self.database = database = Database(path, key, pause)
        self.channels = Channels(database)
        self.preferences = Preferences(database)
        self.presence = Presence(database)
        self.sources = Sources(database)
        self.documents = Documents(database)
        self.duplicates = Duplicates(database)
        self.links = Links(database)
        self.authors = Authors(database)
        self.messages = Messages(database)
        self.removals = Removals(database)
        self.tombstones = Tombstones(database)
        self.jobs = Jobs(database)
        self.snapshots = Snapshots(database)
        self.commands = SyncedCommands(database)
        self.eraser = Eraser(database)
