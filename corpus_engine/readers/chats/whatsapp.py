"""WhatsApp's text export, from Android or iOS."""

import re
from collections import Counter
from functools import cache, lru_cache, partial
from itertools import product
from typing import NamedTuple

from corpus_engine.readers.collector import Collector
from corpus_engine.readers.documents.plain import as_lines
from corpus_engine.readers.reading import MEDIA, SYSTEM
from corpus_engine.readers.text_file import TextFile
from corpus_engine.readers.timestamps import DIRECTION_MARKS as MARKS
from corpus_engine.readers.timestamps import LOG_LEVELS, is_stamp, pattern_like

_NOISE = dict.fromkeys(map(ord, MARKS + "\ufeff\u202a\u202b\u202c")) | {0x202F: " "}
_BLANKS = MARKS + " "
_IOS, _ANDROID = r"\[({})\] ", r"({}) [-–] "
_OLD_IOS = r"({})(?<=[\dMm]): "


# iOS marks its own words with a direction mark. Android's have to be known, language by language.
_ANDROID_MEDIA = re.compile(
    r"(?>[A-Z]{3}-\d{8}-WA\d+\.\w+ \(|.+?\.vcf \().+\)"
    r"|.+\.\w{2,5} \((?:file attached|Datei angehängt|archivo adjunto|fichier joint"
    r"|arquivo anexado|file allegato|bestand bijgevoegd|файл добавлен)\)"
)
_BRACKETED = re.compile(r"<[^\W\d][^<>]{3,40}>")
# Members write <sigh> too, so a placeholder must have the word for "media" or for "omitted".
_PLACEHOLDER = re.compile(
    r"^<(?![a-zа-я]).*(?i:m[eéií]d[iy]|меди|медіа|мульти|πολυμ)|^<(?:attached|Anhang): "
    r"|\b(?:omitted|omitid[oa]|omis|omess[oi]|ausgeschlossen|weggelassen|weggelaten|ocult[oa])\b"
    r"|省略|略去|忽略|媒[体體]|メディア|미디어|الوسائط|رسانه|מדיה|मीडिया|สื่อ"
)
# Longer notices vary, but each begins or ends in one of these ways.
_NOTICE_STARTS = (
    *("The message timer was updated", "Disappearing messages were turned", "Missed group "),
    *("Messages and calls are end-to-end encrypted", "Waiting for this message. "),
    *("You received a view once message", "You sent a view once message"),
    *("This message was deleted by admin", "You deleted this message as admin"),
)
_NOTICE_ENDS = (
    *("Tap to change.", "Tap to learn more.", "Tap for more info.", "Tap to call back."),
    *("Tap to change your default timer.", "Tap to set your own default timer."),
    *("Tippe zum Ändern.", "Zum Ändern tippen.", "Tippe, um mehr zu erfahren."),
    *("Toca para cambiar esto.", "Toca para obtener más información.", "Toque para mudar."),
    *("Toque para saber mais.", "Appuyez pour modifier.", "Appuyez pour en savoir plus."),
    *("Tocca per modificare.", "Tocca per saperne di più.", "Tik om te wijzigen."),
    *("Tik voor meer informatie.", "Нажмите, чтобы изменить.", "Нажмите, чтобы узнать больше."),
)
_ANDROID_NOTICES = {
    *("This message was deleted", "You deleted this message", "Missed voice call", "POLL:"),
    *("Missed video call", "live location shared", "Waiting for this message"),
    *("Diese Nachricht wurde gelöscht", "Du hast diese Nachricht gelöscht", "UMFRAGE:"),
    *("Live-Standort wird geteilt", "Verpasster Sprachanruf", "Verpasster Videoanruf"),
    *("Se eliminó este mensaje", "Eliminaste este mensaje", "ENCUESTA:"),
    *("Llamada perdida", "Videollamada perdida", "Appel vocal manqué", "Appel vidéo manqué"),
    *("Ce message a été supprimé", "Vous avez supprimé ce message"),
    *("Mensagem apagada", "Esta mensagem foi apagada", "Você apagou esta mensagem"),
    *("Questo messaggio è stato eliminato", "Hai eliminato questo messaggio"),
    *("Dit bericht is verwijderd", "Данное сообщение удалено", "Вы удалили данное сообщение"),
    *("Пропущенный аудиозвонок", "Пропущенный видеозвонок"),
}
_ANDROID_WORDS = {"null": MEDIA} | {
    notice + stop: SYSTEM for notice in _ANDROID_NOTICES for stop in ("", ".")
}
_NAME = r"(?:([^:\n]*+.*?):(?: |$)|)"
_NAME_WITH_NO_SPACE = r"(?:([^:\n]{1,60}+):(?!//)|)"
_NAMED = [re.compile(rf"([^<:]{{1,60}}):{after}") for after in (" ", r"(?!//)\S")]
_PLACE = re.compile(
    r"\S+ ?: https://maps\.google\.com/\?q=\S+|(?>.+[:\n] ?https://foursquare\.com/v/\S)\S*",
    re.DOTALL,
)
_EDITED = re.compile(
    rf" (?:[{MARKS}]<[^<>]+>"
    r"|<(?=[^<>]*+>$)[^<>]*\b(?:edit[eaó]|bearbeitet|modifi|bewerkt|изменено)[^<>]*>)$"
)
_OPEN_QUOTE = re.compile(r'[^"]*(?:"[^"]*"[^"]*)*"[^"]*|.*(?:“[^“”]*|„[^„“”]*|«[^«»]*)')


class _Dialect(NamedTuple):
    """The groups of `header` are any leading mark, the stamp and any name."""

    header: re.Pattern[str]
    #: The mark that begins the app's own words, or nothing on Android.
    mark: str
    #: Whether a space follows the colon after a name.
    is_spaced: bool


def read(file: TextFile) -> Collector | None:
    if not (dialect := _dialect_of(file.head.split("\n"))):
        return None
    if file.options.lines and not dialect.is_spaced:
        return None
    collector, author_of = Collector(file, "whatsapp", is_chat=True), cache(_author)
    collector.former = None if dialect.is_spaced else partial(as_lines, file)
    words = _ANDROID_WORDS | dict.fromkeys(_recurring_placeholders(file.head), MEDIA)
    members: set[str] = set()
    for marks, stamps, names, bodies in file.entries(dialect.header):
        members.update(filter(None, names))
        for at in [at for at, name in enumerate(names) if not name]:
            name, colon, text = bodies[at].partition(":")
            if colon and name in members:  # one line with no space, in a file that has them
                names[at], bodies[at] = name, text
        texts, authors = list(map(str.rstrip, bodies)), list(map(author_of, names))
        reasons = (
            _ios_reasons(marks, texts, dialect.mark)
            if dialect.mark
            else _android_reasons(bodies, words)
        )
        for at in [at for at, text in enumerate(texts) if ">" in text or "/" in text]:
            texts[at] = _EDITED.sub("", texts[at]) if texts[at][-1] == ">" else texts[at]
            if "https://" in texts[at] and _PLACE.fullmatch(texts[at]):
                reasons[at] = MEDIA
        if not all(authors):
            reasons = [r or (None if a else SYSTEM) for r, a in zip(reasons, authors, strict=True)]
        if not "".join(stamps).isascii():
            stamps = list(map(_without_noise, stamps))
        collector.add([text.strip(MARKS) for text in texts], authors, stamps, reasons=reasons)
    return collector


def _dialect_of(lines: list[str]) -> _Dialect | None:
    """Learn the file's own header from its first lines, and check that people follow it."""
    for line, frame in product(lines[:3], (_IOS, _ANDROID, _OLD_IOS)):
        start = rf"\ufeff?+([{MARKS}]?+)"
        found = re.match(start + frame.format(r"[^\[\]]{10,50}?"), line)
        if not (found and is_stamp(found[2])):
            continue
        header = start + frame.format(pattern_like(found[2]))
        rests = [match[3] for match in map(re.compile(f"{header}(.*)").match, lines) if match]
        spaced, unspaced = (
            [name[1] for name in map(pattern.match, rests) if name] for pattern in _NAMED
        )
        is_spaced = len(spaced) >= len(unspaced) or frame == _OLD_IOS
        names = spaced if is_spaced else unspaced
        # On iOS even a notice has a name. Otherwise this is some program's log.
        if set(names).difference(LOG_LEVELS) and (
            frame == _ANDROID or 2 * len(names) >= len(rests)
        ):
            mark = "\u200f" if "\u200f" in found[2] else "\u200e"
            name_frame = _NAME if is_spaced else _NAME_WITH_NO_SPACE
            named = re.compile(rf"\n{header}{name_frame}", re.MULTILINE)
            return _Dialect(named, "" if frame == _ANDROID else mark, is_spaced)
    return None


def _ios_reasons(marks: list[str], texts: list[str], mark: str) -> list[str | None]:
    return [
        MEDIA if before else SYSTEM if text[:1] == mark else None
        for before, text in zip(marks, texts, strict=True)
    ]


def _recurring_placeholders(head: str) -> list[str]:
    """In a language that is not listed, a placeholder is told by how often it is sent."""
    sent = Counter(re.findall(rf": ?({_BRACKETED.pattern})$", head, re.MULTILINE))
    return [
        text for text, count in sent.items() if count > 2 and not (text.islower() or text.isupper())
    ]


def _android_reasons(bodies: list[str], words: dict[str, str]) -> list[str | None]:
    """Return the reason to skip each message. A notice or a placeholder is its whole first line."""
    lines = [(body.partition("\n")[0] if "\n" in body else body).strip(_BLANKS) for body in bodies]
    reasons = list(map(words.get, lines))
    for at in [at for at, line in enumerate(lines) if line[-1:] in ".>)" or "admin" in line]:
        line = lines[at]
        if line.startswith(_NOTICE_STARTS) or line.endswith(_NOTICE_ENDS):
            reasons[at] = SYSTEM
        elif line[-1:] != "." and (
            _PLACEHOLDER.search(line)
            if _BRACKETED.fullmatch(line)
            else _ANDROID_MEDIA.fullmatch(line)
        ):
            reasons[at] = MEDIA
    return reasons


@lru_cache(maxsize=64)
def _without_noise(text: str) -> str:
    return text.translate(_NOISE)


def _author(name: str | None) -> str:
    """Return nothing if a quote is still open, since the colon is then in a group's new name."""
    return "" if not name or _OPEN_QUOTE.fullmatch(name) else _without_noise(name).lstrip("~ ")
