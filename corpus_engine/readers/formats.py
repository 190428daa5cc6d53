"""Every format that can be read, and what it is called."""

from collections.abc import Callable
from typing import NamedTuple

from corpus_engine.readers import saved_model
from corpus_engine.readers.chats import (
    discord,
    irc,
    line,
    messenger,
    slack,
    telegram,
    unknown,
    whatsapp,
)
from corpus_engine.readers.collector import Collector
from corpus_engine.readers.documents import csv, json, markup, plain, subtitles, word_tags
from corpus_engine.readers.text_file import TextFile


class Format(NamedTuple):
    #: As in `Reading.format`.
    name: str
    #: Returns None if the file is in some other format.
    read: Callable[[TextFile], Collector | None]
    #: Finishes the sentence "Learned from ...".
    title: str
    #: What one of its documents is called.
    unit: str = "message"


#: Tried in order, so an app comes before the syntax that it is written in. The last takes anything.
FORMATS = (
    Format("slack", slack.read, "a Slack export"),
    Format("discord-chat-exporter-json", discord.read_exporter_json, "DiscordChatExporter JSON"),
    Format("discord-package-json", discord.read_package_json, "a Discord data package"),
    Format("telegram", telegram.read, "a Telegram export"),
    Format("messenger", messenger.read, "a Messenger or Instagram export"),
    Format("jsonl", json.read_lines, "JSON Lines"),
    Format("json", json.read, "JSON"),
    Format("discord-chat-exporter-txt", discord.read_exporter_text, "DiscordChatExporter TXT"),
    Format("whatsapp", whatsapp.read, "a WhatsApp export"),
    Format("line", line.read, "a LINE export"),
    Format("html", markup.read_html, "HTML", "paragraph"),
    Format("tagged", markup.read_xml, "a tagged corpus", "document"),
    Format("discord-chat-exporter-csv", discord.read_exporter_csv, "DiscordChatExporter CSV"),
    Format("discord-package-csv", discord.read_package_csv, "a Discord data package"),
    Format("tsv", csv.read_tsv, "TSV"),
    Format("csv", csv.read, "CSV"),
    Format("subtitles", subtitles.read, "subtitles", "line"),
    Format("irc", irc.read, "an IRC log"),
    Format("log", unknown.read, "a log"),
    Format("tagged", word_tags.read, "a tagged corpus", "document"),
    Format("gutenberg", plain.read_gutenberg, "a Project Gutenberg book", "paragraph"),
    Format("prose", plain.read_prose, "prose", "paragraph"),
    Format("lines", plain.read_lines, "plain text", "line"),
)
#: The title and unit of each `Reading.format`. Three are not the format of a text file.
DESCRIPTIONS = {
    "text": ("pasted text", "document"),
    "zip": ("a zip", "document"),
    saved_model.FORMAT: ("a saved model", "document"),
    **{item.name: (item.title, item.unit) for item in FORMATS},
}
