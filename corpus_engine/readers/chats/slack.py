"""Slack's export: a folder a conversation and a JSON file a day, beside lists of them and of users.

Only a conversation that channels.json lists as public is read.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePath

from corpus_engine.errors import UnreadableFileError, UnwantedFileError
from corpus_engine.names import folded
from corpus_engine.readers.collector import Collector
from corpus_engine.readers.documents import json
from corpus_engine.readers.reading import BOT, MEDIA, SYSTEM
from corpus_engine.readers.text_file import Folder, TextFile

_PUBLIC_LIST, _PRIVATE_LISTS = "channels.json", ("groups.json", "dms.json", "mpims.json")
_CONVERSATION_ID = re.compile(r"[CDG][A-Z0-9]{1,20}")
_DM_FOLDER = re.compile(r"D[0-9][A-Z0-9]{7,}|mpdm-.*")
_DEPTH = 3
_SPOKEN = {None, "thread_broadcast", "reply_broadcast", "me_message", "file_share"}
_MARKUP = re.compile(
    r"""<(?P<link>[^<>]++)> | &(?P<entity>amp|lt|gt); | `{1,3}+(?P<code>[^`]++)`{1,3}+
      | (?<![\w\\])(?:\*(?P<bold>[^\s*][^*\n]*+)(?<!\ )\* | _(?P<italic>[^\s_][^_\n]*+)(?<!\ )_
          | ~(?P<struck>[^\s~][^~\n]*+)(?<!\ )~)(?!\w)""",
    re.VERBOSE,
)
_LINK_OR_ENTITY = re.compile(r"<(?P<link>[^<>]++)>|&(?P<entity>amp|lt|gt);")
_MAY_HAVE_MARKUP = re.compile(r"[<&`*_~]")
_QUOTE = re.compile(r"^(?:&gt;)++ ?", re.MULTILINE)
_BROADCAST = re.compile(r" ?<!(?:here|channel|everyone|group)(?:\|[^<>]*+)?>")
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">"}


@dataclass
class _Export:
    #: The names of conversations' folders, folded.
    public: set[str] = field(default_factory=set)
    private: set[str] = field(default_factory=set)
    #: Of users and public channels, by ID.
    names: dict[str, str] = field(default_factory=dict)
    bots: set[str] = field(default_factory=lambda: {"USLACKBOT"})


def read(file: TextFile) -> Collector | None:
    keys = json.first_keys(file)
    is_messages = "ts" in keys and bool(
        {"subtype", "bot_id"} & keys or {"type", "user", "text"} <= keys
    )
    export = _checked_export(file, is_messages=is_messages)
    if not is_messages:
        return None
    if not (export and export.names):
        export = _Export(names=_names_in_messages(file))
    return json.read_messages(file, "slack", partial(_rows, export))


def _checked_export(file: TextFile, *, is_messages: bool) -> _Export | None:
    """Return the export that a file is part of. Raise unless it has a public channel's messages."""
    root = next((at for at in file.path.parents[:_DEPTH] if _export_at(file.folder, at)), None)
    export = None if root is None else _export_at(file.folder, root)
    is_private = is_messages and bool(_DM_FOLDER.fullmatch(file.path.parent.name))
    if root is not None and export and root != file.path.parent:
        channel = folded(file.path.relative_to(root).parts[0])
        is_private |= channel in export.private or (is_messages and channel not in export.public)
    if is_private:
        problem = f"is not from a channel that Slack's {_PUBLIC_LIST} lists as public."
        raise UnwantedFileError(file.name, problem, "file of a private channel or DM")
    is_inside = root is not None and root.is_relative_to(file.folder.path)
    if export and is_inside and not is_messages and (export.public or export.private):
        raise UnwantedFileError(file.name, "holds no messages.", "Slack file with no messages")
    return export


def _export_at(folder: Folder, root: PurePath) -> _Export | None:
    if (key := (_Export, root)) not in folder.cache:
        folder.cache[key] = _load_export(folder, root)
    export: _Export | None = folder.cache[key]
    return export


def _load_export(folder: Folder, root: PurePath) -> _Export | None:
    export = _Export()
    for name in (_PUBLIC_LIST, *_PRIVATE_LISTS):
        for entry in _listed(folder, root / name, _CONVERSATION_ID):
            title = str(entry.get("name") or entry["id"])
            # Slack's zips do not mark their names as UTF-8, so they unpack as another code page.
            folders = {folded(title), folded(title.encode(errors="replace").decode("cp437"))}
            if name == _PUBLIC_LIST and not entry.get("is_private"):
                export.public |= folders
                export.names[entry["id"]] = title
            else:
                export.private |= folders
    has_users = False
    for user in _listed(folder, root / "users.json", re.compile(r"[UWB][A-Z0-9]{1,20}")):
        has_users, export.names[user["id"]] = True, _name_of(user.get("profile")) or _name_of(user)
        if user.get("is_bot"):
            export.bots.add(user["id"])
    if not has_users:
        export.names.clear()
    has_lists = any(folder.has(root / name) for name in (_PUBLIC_LIST, *_PRIVATE_LISTS))
    return export if has_users or has_lists else None


def _listed(folder: Folder, path: PurePath, ids: re.Pattern[str]) -> Iterator[json.Record]:
    """A list that is missing or damaged names nothing more, so nothing more is public."""
    with suppress(UnreadableFileError):
        for entry in json.checked_objects(folder.open(path)) if folder.has(path) else ():
            if not (isinstance(entry, dict) and ids.fullmatch(str(entry.get("id")))):
                return
            yield entry


def _name_of(profile: object) -> str:
    fields = profile if isinstance(profile, dict) else {}
    return str(fields.get("display_name") or fields.get("real_name") or fields.get("name") or "")


def _names_in_messages(file: TextFile) -> dict[str, str]:
    messages = (item for item in json.checked_objects(file) if isinstance(item, dict))
    names = ((str(item.get("user")), _name_of(item.get("user_profile"))) for item in messages)
    return {user: name for user, name in names if name}


def _rows(
    export: _Export, messages: Iterable[json.Record], skipped: Counter[str]
) -> Iterator[list[str]]:
    for message in messages:
        user, text = str(message.get("user") or ""), message.get("text") or ""
        subtype = message.get("subtype")
        if message.get("bot_id") or subtype == "bot_message" or user in export.bots:
            skipped[BOT] += 1
        elif subtype not in _SPOKEN:
            skipped[SYSTEM] += 1
        elif ("files" in message and not text) or (subtype == "file_share" and "file" in message):
            skipped[MEDIA] += 1
        else:
            if _MAY_HAVE_MARKUP.search(text):
                text = _rendered(_BROADCAST.sub("", _QUOTE.sub("", text)), export.names)
            name = export.names.get(user) or _name_of(message.get("user_profile")) or user
            yield [text, name, str(message.get("ts") or ""), "", user]


def _rendered(text: str, names: dict[str, str], markup: re.Pattern[str] = _MARKUP) -> str:
    """Return a text as Slack showed it."""

    def shown(match: re.Match[str]) -> str:
        kind = match.lastgroup or ""
        if kind == "entity":
            return _ENTITIES[match[kind]]
        if kind != "link":
            return _rendered(match[kind], names, _LINK_OR_ENTITY if kind == "code" else _MARKUP)
        target, _, label = match[kind].partition("|")
        if target[:1] in ("@", "#"):
            return target[0] + (names.get(target[1:]) or label or "unknown")
        return _rendered(label or ("" if target[:1] == "!" else target), names, _LINK_OR_ENTITY)

    return markup.sub(shown, text)
