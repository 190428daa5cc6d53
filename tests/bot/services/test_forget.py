from contextlib import closing
from pathlib import Path
from random import Random

from bot.services.forget import Forgotten, by_phrase
from bot.storage.connection import connect
from bot.storage.tables import documents
from bot.storage.tables.channels import Pool
from tests.bot.helpers import ELSEWHERE, HERE, PETS, answers, forget, jsonl, on_disk, teach


def diary(marker, random):
    lengths = [random.choice([1, 3, 20, 900]) for _ in range(60)]
    texts = [" ".join(f"{marker}{random.random()}" for _ in range(length)) for length in lengths]
    return jsonl(*((f"{marker}author{n % 9}", text) for n, text in enumerate(texts)))


async def test_forgetting_equals_never_having_learned(services):
    await teach(services, PETS, ELSEWHERE)
    await teach(services, jsonl(("Cy", "I love the dog"), ("Ann", "the cat")), name="extra")
    await teach(services, PETS)
    assert await answers(services) != await answers(services, ELSEWHERE)
    assert await forget(services, "extra") == Forgotten(2, erased=True)
    assert await answers(services) == await answers(services, ELSEWHERE)


async def test_no_forgotten_word_name_or_author_is_left_in_any_byte(services):
    random = Random(0)
    for number in range(8):
        marker = "gone" if number % 2 else "kept"
        await teach(services, diary(marker, random), name=f"{marker}{number}")
        await services.cache.close()
    assert await services.store.snapshots.load(Pool.of(HERE))
    for number in (5, 1, 7, 3):
        assert b"gone" in on_disk()
        await forget(services, f"gone{number}")
    assert b"gone" not in on_disk()
    assert b"keptauthor" in on_disk()


async def test_erasing_resumes_after_a_crash(open_services):
    services = await open_services()
    await teach(services, b"xylophone")
    [source] = await services.forget.sources(HERE)
    await services.store.sources.forget(HERE.channel_id, [source.id])
    await services.close()
    assert b"xylophone" in on_disk()
    await (await open_services()).erase()
    assert b"xylophone" not in on_disk()


async def test_an_outside_reader_delays_the_erasing_but_not_the_forgetting(services):
    await teach(services, b"xylophone")
    with closing(connect(Path("smarg.db"), None)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT count(*) FROM documents").fetchall()
        assert await forget(services) == Forgotten(1, erased=False)
    await services.erase()
    assert b"xylophone" not in on_disk()


async def test_a_phrase_is_found_however_it_is_written(services, monkeypatch):
    monkeypatch.setattr(documents, "_ROWS_SEARCHED", 2)
    written = [
        "my STRASSE",
        "My Straße!",
        "ｍｙ ｓｔｒａｓｓｅ",
        "my stra\xadsse",
        "a\0 my strasse",
    ]
    others = ["my strassenbahn", "strasse", "one", "two", "three"]
    await teach(services, jsonl(*(("Ann", text) for text in [*others, *written])))
    preview = await services.forget.preview_matching(HERE, by_phrase("my straße"), 1 << 62)
    assert sum(preview.documents.values()) == len(written)
    assert (await services.forget.forget_matching(HERE, preview)).documents == len(written)
    assert [tombstone.word for tombstone in await services.store.tombstones.every()] == [""]
