"""The database and its tables, together."""

from pathlib import Path

from bot.storage.database import Database
from bot.storage.eraser import Eraser
from bot.storage.tables.authors import Authors
from bot.storage.tables.backfills import Backfills
from bot.storage.tables.channels import Channels
from bot.storage.tables.commands import SyncedCommands
from bot.storage.tables.documents import Documents
from bot.storage.tables.duplicates import Duplicates
from bot.storage.tables.guilds import Guilds
from bot.storage.tables.history_jobs import HistoryJobs
from bot.storage.tables.links import Links
from bot.storage.tables.messages import Messages
from bot.storage.tables.removals import Removals
from bot.storage.tables.rounds import Rounds
from bot.storage.tables.scores import Scores
from bot.storage.tables.settings import SettingsTable
from bot.storage.tables.snapshots import Snapshots
from bot.storage.tables.sources import Sources
from bot.storage.tables.tombstones import Tombstones


class Store:
    def __init__(self, path: Path, key: str | None, pause: float = 0) -> None:
        self.database = database = Database(path, key, pause)
        self.channels = Channels(database)
        self.settings = SettingsTable(database)
        self.guilds = Guilds(database)
        self.sources = Sources(database)
        self.documents = Documents(database)
        self.duplicates = Duplicates(database)
        self.links = Links(database)
        self.authors = Authors(database)
        self.messages = Messages(database)
        self.removals = Removals(database)
        self.tombstones = Tombstones(database)
        self.history_jobs = HistoryJobs(database)
        self.backfills = Backfills(database)
        self.snapshots = Snapshots(database)
        self.rounds = Rounds(database)
        self.scores = Scores(database)
        self.commands = SyncedCommands(database)
        self.eraser = Eraser(database)
