from bot.storage.tables import documents as storage
from bot.storage.tables.sources import Label
from corpus_engine import Document
from tests.bot.helpers import HERE


async def test_documents_come_back_exactly_and_in_order(services, monkeypatch):
    monkeypatch.setattr(storage, "BATCH_ROWS", 2)
    store = services.store
    documents = [
        Document("'); DROP TABLE documents; --", "007", 1_700_000_000.125, "0012", "007", "1/2/24"),
        Document('{"looks": ["like", "JSON"]}', "null"),
        Document('nul\x00 \\ " \n 👨‍👩‍👧', "Émile", -5.0),
        Document("1e5", time=1_700_000_000.123456),
        Document("last"),
    ]
    source = await store.sources.begin(
        HERE, Label("name", b"", "text", True, len(documents), 0, 0, False)
    )
    parts = [documents[:2], documents[2:3], documents[3:]]
    rows = [row async for part in store.documents.add(source, parts, {}) for row in part]
    pages = [page async for page in store.documents.pages(source)]
    assert [item for page in pages for item in page.documents] == documents
    assert [number for page in pages for number in page.ids] == rows


async def test_reading_backwards_passes_over_old_documents_but_not_undated_ones(
    services, monkeypatch
):
    monkeypatch.setattr(storage, "BATCH_ROWS", 2)
    store, times = services.store, [9, 9, None, 1, 2, 3, 5, 4, 8]
    documents = [Document(str(number), "ann", time) for number, time in enumerate(times)]
    source = await store.sources.begin(HERE, Label("name", b"", "text", True, 9, 0, 0, False))
    [rows] = [part async for part in store.documents.add(source, [documents], {})]
    pages = store.documents.pages_backwards(source, rows[0], lambda: 5)
    assert [sorted(page.ids) async for page in pages] == [[rows[8]], [rows[6]], [rows[1], rows[2]]]
