"""WhatsApp's text export, from Android or iOS."""

import re
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from corpus_engine.readers.file import TextFile
from corpus_engine.readers.reading import MEDIA, SYSTEM, Collector, Reading
from corpus_engine.readers.stamps import MARKS, is_stamp, pattern_like

_NOISE = dict.fromkeys(map(ord, MARKS + "\ufeff\u202a\u202b\u202c")) | {0x202F: " ", 0xA0: " "}
_BLANKS = MARKS + " "
_IOS, _ANDROID, _OLD_IOS = r"\[({})\] ", r"({}) [-–] ", r"({})(?<=[\dMm]): "
_LOG_LEVELS = {"DEBUG", "INFO", "WARN", "WARNING", "ERROR", "FATAL"}

# iOS marks its own words with a direction mark. Android's have to be known, language by language.
_ANDROID_MEDIA = re.compile(
    r"<[^\W\d][^<>]{3,40}>|null|(?:[A-Z]{3}-\d{8}-WA\d+\.\w+|.+\.vcf) \(.+\)"
    r"|.+\.\w{2,5} \((?:file attached|Datei angehängt|archivo adjunto|fichier joint"
    r"|arquivo anexado|file allegato|bestand bijgevoegd|файл добавлен)\)"
)
_ANDROID_NOTICE = re.compile(
    "(?:This message was deleted|You deleted this message|Missed (?:voice|video) call|POLL:"
    "|live location shared|Waiting for this message"
    "|Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht|Live-Standort wird geteilt"
    "|Verpasster (?:Sprach|Video)anruf|UMFRAGE:"
    "|Se eliminó este mensaje|Eliminaste este mensaje|(?:Videol|L)lamada perdida|ENCUESTA:"
    "|Ce message a été supprimé|Vous avez supprimé ce message|Appel (?:vocal|vidéo) manqué"
    "|Mensagem apagada|Esta mensagem foi apagada|Você apagou esta mensagem"
    "|Questo messaggio è stato eliminato|Hai eliminato questo messaggio|Dit bericht is verwijderd"
    r"|Данное сообщение удалено|Вы удалили данное сообщение|Пропущенный (?:аудио|видео)звонок)\.?"
)
_PLACE = re.compile(
    r"\S+ ?: https://maps\.google\.com/\?q=\S+|.+[:\n] ?https://foursquare\.com/v/\S+", re.DOTALL
)
_EDITED = re.compile(
    rf" (?:[{MARKS}]<[^<>]+>|<[^<>]*\b(?:edit[eaó]|bearbeitet|modifi|bewerkt|изменено)[^<>]*>)$"
)
_OPEN_QUOTE = re.compile(r'[^"]*(?:"[^"]*"[^"]*)*"[^"]*|.*(?:“[^”]*|„[^“”]*|«[^»]*)')


class _Dialect(NamedTuple):
    """Groups 1 to 3 of `header` are any leading mark, the stamp and the rest of the line."""

    header: re.Pattern[str]
    #: The mark that begins the app's own words, or nothing on Android.
    mark: str


def read_whatsapp(file: TextFile) -> Reading | None:
    if not (dialect := _dialect_of(file.head.split("\n"))):
        return None
    collector, header, match = Collector(file.name), None, dialect.header.match
    more: list[str] = []
    for line in file.rewound():
        if next_header := match(line):
            if header:
                _add_message(collector, header, more, dialect.mark)
            header, more = next_header, []
        else:
            more.append(line)
    if header:
        _add_message(collector, header, more, dialect.mark)
    return collector.reading("whatsapp", is_chat=True)


def _dialect_of(lines: list[str]) -> _Dialect | None:
    """Learn the file's own header from its first lines, and check that people follow it."""
    for line, frame in product(lines[:3], (_IOS, _ANDROID, _OLD_IOS)):
        start = rf"\ufeff?+([{MARKS}])?+"
        found = re.match(start + frame.format(r"[^\[\]]{10,50}?"), line)
        if not (found and is_stamp(found[2])):
            continue
        header = re.compile(start + frame.format(pattern_like(found[2])) + "(.*)")
        rests = [match[3] for match in map(header.match, lines) if match]
        names = [rest.partition(": ")[0] for rest in rests if re.match("[^<:]{1,60}: ", rest)]
        # On iOS even a notice has a name. Otherwise this is some program's log.
        if set(names) - _LOG_LEVELS and (frame == _ANDROID or 2 * len(names) >= len(rests)):
            mark = "\u200f" if "\u200f" in found[2] else "\u200e"
            return _Dialect(header, "" if frame == _ANDROID else mark)
    return None


def _add_message(collector: Collector, header: re.Match[str], more: list[str], mark: str) -> None:
    marked, stamp, rest = header.groups()
    name, colon, first = f"{rest} ".partition(": ")
    text = f"{first[:-1]}\n{''.join(more)}".rstrip() if more else first.rstrip()
    if text[-1:] == ">":
        text = _EDITED.sub("", text)
    author, opening = _author(name), first.strip(_BLANKS)
    if mark:
        is_media, is_notice = bool(marked), text[:1] == mark
    else:
        is_media = opening.endswith((">", ")", "null")) and bool(_ANDROID_MEDIA.fullmatch(opening))
        is_notice = bool(_ANDROID_NOTICE.fullmatch(opening))
    if is_media or ("https://" in text and _PLACE.fullmatch(text)):
        collector.skipped[MEDIA] += 1
    elif is_notice or not (colon and author):
        collector.skipped[SYSTEM] += 1
    else:
        collector.add(
            text.strip(MARKS), author, stamp if stamp.isascii() else stamp.translate(_NOISE)
        )


@lru_cache(maxsize=4096)
def _author(name: str) -> str:
    """Return nothing if a quote is still open, since the colon is then in a group's new name."""
    return "" if _OPEN_QUOTE.fullmatch(name) else name.translate(_NOISE).lstrip("~ ")
