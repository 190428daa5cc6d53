"""Finding what would read badly on a phone, or beside right-to-left text."""

import re

from bot.views.tables import COLUMNS
from corpus_engine.wording import END_ISOLATE, ISOLATE, width

_SHOWN = ("content", "title", "description", "name", "value", "text", "label")


def sent_texts(env):
    """Every string that the bot has sent to be shown, but for files' descriptions."""
    requests = (item for item in env.http_requests if item.method in ("POST", "PATCH"))
    return [text for request in requests for text in _strings(request.json)]


def _strings(item, key=None):
    if isinstance(item, dict):
        for name, value in item.items():
            yield from _strings(value, name) if name not in ("attachments", "choices") else ()
    elif isinstance(item, list):
        for value in item:
            yield from _strings(value, key)
    elif isinstance(item, str) and key in _SHOWN:
        yield item


def too_wide(texts):
    blocks = (block for text in texts for block in re.findall(r"(?<!\\)```\n(.*?)```", text, re.S))
    return [line for block in blocks for line in block.splitlines() if width(line) > COLUMNS]


def reorderable(texts):
    """The lines in which Hebrew or Arabic that is not isolated could move a figure or an entry."""
    lines = (line for text in texts for line in text.splitlines())
    bare = {line: re.sub(f"{ISOLATE}[^{END_ISOLATE}]*{END_ISOLATE}?", "", line) for line in lines}
    return [
        line
        for line, rest in bare.items()
        if re.search("[\u0590-\u06ff]", rest) and re.search(r"[\d·]", rest)
    ]
