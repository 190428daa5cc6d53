"""The LINE app's text export."""

import re

from corpus_engine.readers import logs
from corpus_engine.readers.collector import Collector
from corpus_engine.readers.reading import MEDIA, SYSTEM
from corpus_engine.readers.text_file import TextFile

_TITLE = re.compile(r"\[LINE\]|Chat history .*+\nSaved on")
# A date follows a blank line, with its weekday in any language.
_HEADER = logs.compiled(
    rf"(?P<stamp>{logs.CLOCK})\t(?:(?P<name>[^\t\n]*+)\t)?",
    r"(?<=\n\n)(?:\w{1,9}+\.?,?\ )?\d{1,4}+[-/.]\d\d?[-/.]\d{1,4}+[^\d\t\n]{0,12}+",
)
_PLACEHOLDERS = """Sticker | Photo | Video | Voice\\ [Mm]essage | File | Contact | Location
    | Albums? | Notes? | Gift | Poll | スタンプ | 写真 | 動画 | ボイスメッセージ | ファイル
    | 連絡先 | 位置情報 | アルバム | ノート | プレゼント | 投票 | 貼圖 | 照片 | 影片 | 語音訊息
    | 檔案 | 聯絡資訊 | 位置資訊 | 相簿 | 記事本 | สติกเกอร์ | รูป | วิดีโอ | ข้อความเสียง | ไฟล์
    | 스티커 | 사진 | 동영상 | 파일 | Stiker | Foto"""
_MEDIA = re.compile(rf"\[(?:{_PLACEHOLDERS})\]", re.VERBOSE)
_CALL = "☎ "


def read(file: TextFile) -> Collector | None:
    if file.options.lines or not (_TITLE.match(file.head) and _HEADER.search(file.head)):
        return None
    if "\t" not in file.head:  # the desktop app's export, where nothing marks the end of a name
        return None
    collector = logs.collector_for(file, "line")
    for bodies, names, times in logs.entries(file, _HEADER):
        reasons = [
            SYSTEM if not name or body[:2] == _CALL else MEDIA if _MEDIA.match(body) else None
            for name, body in zip(names, bodies, strict=True)
        ]
        texts = [_unquoted(body.strip()) if body[:1] == '"' else body for body in bodies]
        collector.add(texts, names, times, reasons=reasons)
    return collector


def _unquoted(text: str) -> str:
    """A message of several lines is written as a quoted cell."""
    return text[1:-1].replace('""', '"') if "\n" in text and text.endswith('"') else text
