"""The part of a Discord message that is its author's own conversation."""

import re

from corpus_engine.names import is_visible

# Such as !play, ?ban, .help, $price, /roll, t!rank and m?skip, but not ...well or -sigh-.
_COMMAND = re.compile(r"(?:[!?.$%;+=&,/^-]|[!?;$]{2}|[a-zA-Z]{1,3}[!?])[a-zA-Z]\w*(?:\s|$)")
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
_GAPS = re.compile(rf"[ \t]*{_GAP}[ \t{_GAP}]*")


def without_spoilers(text: str) -> str:
    return _GAPS.sub(" ", _SPOILER.sub(_GAP, text)).strip() if "||" in text else text


def conversation_in(content: str) -> str:
    """Leave out other bots' commands, code blocks, spoilers, quoted lines and attachments."""
    if _COMMAND.match(content):
        return ""
    text, cuts = _NOT_CONVERSATION.subn(_GAP, content)
    if cuts:
        lines = map(str.strip, _GAPS.sub(" ", text).split("\n"))
        text = "\n".join(filter(None, lines))
    return text.strip() if is_visible(text) else ""
