import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--corpora", help="A folder of real corpora, for checking known answers")


@pytest.fixture
def corpora(request):
    folder = request.config.getoption("corpora")
    if not folder:
        pytest.skip("needs --corpora")
    return Path(request.config.invocation_params.dir, folder)


@pytest.fixture(autouse=True)
def away_from_real_settings(tmp_path, monkeypatch):
    """No test may see a developer's token, key or database."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(("SMARG_", "DISCORD_")):
            monkeypatch.delenv(name)
