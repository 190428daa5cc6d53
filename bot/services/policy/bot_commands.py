"""Telling a command for another bot from conversation that happens to start with a symbol."""

import re

_CALL = re.compile(
    r"""(?: (?P<usual> !!? | [?;$]{2} | [b-df-hj-np-tv-xzB-DF-HJ-NP-TV-XZ]{1,3}[!?] | [a-z]! )
          | (?P<other> [?.$%;+=&,/^-] | [a-zA-Z]{1,3}[!?] ) )
        (?P<name> [a-zA-Z]\w*+ ) (?:\s+|$)""",
    re.VERBOSE,
)
# What music, moderation, levelling and game bots commonly answer to, whatever their prefix.
_NAMES = re.compile(
    r"""help|ping|info|invite|prefix|play|pause|resume|skip|stop|queue|join|leave|volume|lyrics|np
      | ban|unban|kick|mute|unmute|warn|purge|clear|role|tag|afk|say|poll|remind(?:me)?|register
      | rank|level|profile|avatar|rep|daily|bal(?:ance)?|roll|weather|define|urban|translate|seen
      | msg|ns|nick|giphy|tenor""",
    re.VERBOSE | re.IGNORECASE,
)
_FACE = re.compile(r"=[a-zA-Z]\b|;[a-zA-Z]\W*$")
_VERBS = {"is", "isn't", "are", "aren't", "was", "were", "has", "doesn't", "went", "works"}
_SENTENCE_WORDS = 4


def is_bot_command(content: str) -> bool:
    """Nobody talks like `!play song`, but `.NET`, `$AAPL` and `^this` are words as well."""
    if not (call := _CALL.match(content)):
        return False
    prefix, name, rest = call["other"], call["name"], content[call.end() :]
    if call["usual"] or _NAMES.fullmatch(name):
        return True
    # A caret points at the message above, and letters are a word with no space after it.
    if prefix == "^" or len(prefix) > 1 or not name.islower() or _FACE.match(content):
        return False
    return rest.startswith("<@") or not _reads_as_prose(rest)


def _reads_as_prose(rest: str) -> bool:
    """Whether what follows the first word goes on as a sentence, and not as arguments."""
    words = rest.split(maxsplit=_SENTENCE_WORDS)
    is_sentence = len(words) + 1 >= _SENTENCE_WORDS or rest.endswith((".", "?", "!", "-"))
    return is_sentence or not _VERBS.isdisjoint(words[:1])
