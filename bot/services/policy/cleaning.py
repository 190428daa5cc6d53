"""The part of a Discord message that is its author's own conversation."""

import re

from bot.services.policy.bot_commands import is_bot_command
from corpus_engine.names import is_visible

_NOT_CONVERSATION = re.compile(
    r"""```.*?```
      | \|\|.+?\|\|
      | ^[ ]*>>>\s.*
      | ^[ ]*>[ ][^\n]*?(?=\n|\Z|\|\||```) (?:```.*?```|\|\|.+?\|\||[^\n])*
      | <?https?://(?:cdn|media|images-ext-\d)\.discordapp\.(?:com|net)/\S*""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_SPOILER = re.compile(r"\|\|.+?\|\|", re.DOTALL)
_GAP = "\0"
# A run of blanks is tried from its start alone, which keeps the search linear.
_GAPS = re.compile(rf"(?<![ \t])[ \t]*+{_GAP}[ \t{_GAP}]*")


def without_spoilers(text: str) -> str:
    return _GAPS.sub(" ", _SPOILER.sub(_GAP, text)).strip() if "||" in text else text


def conversation_in(content: str) -> str:
    """Leave out other bots' commands, code blocks, spoilers, quoted lines and attachments."""
    if is_bot_command(content):
        return ""
    text, cuts = _NOT_CONVERSATION.subn(_GAP, content)
    if cuts:
        lines = map(str.strip, _GAPS.sub(" ", text).split("\n"))
        text = "\n".join(filter(None, lines))
    return text.strip() if is_visible(text) else ""
