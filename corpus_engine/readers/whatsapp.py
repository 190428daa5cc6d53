"""WhatsApp's text export, from Android or iOS."""

import re
from functools import lru_cache

from corpus_engine.readers.file import TextFile
from corpus_engine.readers.reading import MEDIA, SYSTEM, Collector, Reading

_MARKS = "\u200e\u200f"
_NOISE = dict.fromkeys(map(ord, _MARKS + "\ufeff\u202a\u202b\u202c")) | {0x202F: " ", 0xA0: " "}
_DATE_PART = rf"[{_MARKS}]?+[./-] ?+\d{{1,4}}+"
_DATE = rf"[{_MARKS}]?+\d{{1,4}}+{_DATE_PART}{_DATE_PART}\.?+"
_TIME = r"[^\d\]]{1,9}+\d{1,2}+[:.]\d\d(?:[:.]\d\d)?[^\d\]:-]{0,16}?"
_HEADER = re.compile(rf"\ufeff?([{_MARKS}])?(?:\[({_DATE}{_TIME})\]|({_DATE}{_TIME}) [-–]) (.*)")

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
_PLACE = re.compile(r"[:\n] ?https://(?:maps\.google\.com/\?q=|foursquare\.com/v/)\S+$")
_EDITED = re.compile(
    rf" (?:[{_MARKS}]<[^<>]+>|<[^<>]*(?:edit|bearbeitet|modifi|bewerkt|изменено)[^<>]*>)$"
)
_QUOTES = re.compile('["“„«]')


def read_whatsapp(file: TextFile) -> Reading | None:
    headers = [_HEADER.match(line) for line in file.head.split("\n")]
    if not (any(headers[:3]) and any(header and ": " in header[4] for header in headers)):
        return None
    collector, header = Collector(file.name), None
    more: list[str] = []
    for line in file.rewound():
        if next_header := _HEADER.match(line):
            if header:
                _add_message(collector, header, more)
            header, more = next_header, []
        else:
            more.append(line)
    assert header
    _add_message(collector, header, more)
    return collector.reading("whatsapp", is_chat=True)


def _add_message(collector: Collector, header: re.Match[str], more: list[str]) -> None:
    marked, ios_time, android_time, rest = header.groups()
    author, colon, first = f"{rest} ".partition(": ")
    text = f"{first[:-1]}\n{''.join(more)}".rstrip() if more else first.rstrip()
    if text[-1:] == ">":
        text = _EDITED.sub("", text)
    opening = first.strip(_MARKS + " ")
    if ios_time:
        is_media, is_notice = bool(marked), text.startswith(tuple(_MARKS))
    else:
        is_media = opening.endswith((">", ")", "null")) and bool(_ANDROID_MEDIA.fullmatch(opening))
        # A quote before the colon means that the colon is in a group's new name.
        is_notice = bool(_QUOTES.search(author) or _ANDROID_NOTICE.fullmatch(opening))
    if is_media or ("https://" in text and _PLACE.search(text)):
        collector.skipped[MEDIA] += 1
    elif is_notice or not colon:
        collector.skipped[SYSTEM] += 1
    else:
        collector.add(text.strip(_MARKS), _quiet(author), _quiet(ios_time or android_time))


@lru_cache(maxsize=4096)
def _quiet(text: str) -> str:
    """Drop the invisible marks, which vary from one export of a chat to the next."""
    return text.translate(_NOISE).lstrip("~ ")
