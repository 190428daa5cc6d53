"""formats/ has a small database written by each released format, under the key "fixture"."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot.errors import AlreadyLearnedError
from bot.services.privacy import Member
from bot.storage.channels import Scope
from tests.bot.helpers import HERE, model_text, unobserved

ANN = SimpleNamespace(id=10**17 + 1, name="ann")


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).with_name("formats").iterdir()), ids=lambda p: p.stem
)
async def test_a_released_database_opens_whole(open_services, path):
    shutil.copy(path, "smarg.db")
    services = await open_services(database_key="fixture")
    status = await services.training.status(HERE)
    assert [(item.name, item.documents) for item in status.sources] == [
        ("export.json", 3),
        ("pasted text", 1),
    ]
    assert status.authors == {"ann": 2, "bob": 1, "Cy": 1}
    assert await model_text(services, Scope(2, None)) == ["dear diary"]
    with pytest.raises(AlreadyLearnedError):
        await services.training.text(HERE, unobserved, "the kettle sings", "Cy")

    assert await services.privacy.leave(Member(ANN.id, ANN.name, None)) == (2, True)
    assert await model_text(services) == ["my dog barks all night", "the kettle sings"]
