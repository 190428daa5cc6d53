import io
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot.services.privacy import Member
from tests.bot.helpers import exported, model_text, teach

ANN = SimpleNamespace(id=10**17, name="ann")
FILES = {
    "late-authors.csv": (Path(__file__).parents[3] / "cases" / "late-authors.csv").read_bytes(),
    "export.json": exported((10**18, ANN, "he dies ||at the end|| says ann@example.org")),
    "table.jsonl": b'{"author": "Cy", "text": "call 415-555-0132 ||not a spoiler||"}',
    "unsigned.csv": b"id,text\n1,the desk is at desk@example.org",
    "book.txt": b"write to the editor@example.org ||today||",
}


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


async def test_a_file_is_cleaned_the_same_alone_and_in_a_zip(open_services):
    alone, together = await open_services(), await open_services(database="other.db")
    for name, data in FILES.items():
        await teach(alone, data, name=name)
    await teach(together, zipped(FILES), name="all.zip")
    held = await model_text(alone)
    assert await model_text(together) == held
    assert {"write to about the oven", "he dies says", "call || not a spoiler ||"} < set(held)
    assert sum("@example.org" in text for text in held) == 2


@pytest.mark.parametrize("pack", [bytes, lambda chat: zipped({"_chat.txt": chat})])
async def test_a_whatsapp_chat_is_never_taken_for_discords(services, pack):
    await teach(services, pack(b"1/2/24, 9:00 - ann: a || b || c"))
    await services.privacy.leave(Member(ANN.id, ANN.name, None))
    assert await model_text(services) == ["a || b || c"]
