import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.fake_discord.openapi import Spec
from tests.fake_discord.server import FakeDiscord

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--corpora", help="A folder of real corpora, for checking known answers")
    parser.addoption("--formats", help="A folder of real exports, with their expected.json")
    parser.addoption("--openapi", help="Discord's OpenAPI spec, for checking the fake's traffic")


def pytest_make_parametrize_id(val, argname):
    """An archive's bytes hold the time, and every test process must collect the same IDs."""
    return argname if isinstance(val, bytes) else None


def given_folder(request):
    if not (folder := request.config.getoption(request.fixturename)):
        pytest.skip(f"needs --{request.fixturename}")
    return Path(request.config.invocation_params.dir, folder)


@pytest.fixture
def corpora(request):
    return given_folder(request)


@pytest.fixture
def formats(request):
    return given_folder(request)


@pytest.fixture
def openapi(request):
    return given_folder(request)


@pytest.fixture(scope="session", autouse=True)
def discord_spec(pytestconfig):
    if path := pytestconfig.getoption("openapi"):
        FakeDiscord.spec = Spec(Path(pytestconfig.invocation_params.dir, path))
    return FakeDiscord.spec


@pytest.fixture(autouse=True)
def within_discords_spec(discord_spec):
    yield
    if discord_spec:
        violations, discord_spec.violations = discord_spec.violations, []
        assert not violations, "\n".join(violations[:10])


@pytest.fixture(autouse=True)
def away_from_real_settings(tmp_path, monkeypatch):
    """No test may see a developer's token, key or database."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(("SMARG_", "DISCORD_")):
            monkeypatch.delenv(name)
    # Nor download anything: nothing listens on this port.
    monkeypatch.setenv("SMARG_LIBRARY_URL", "http://127.0.0.1:9")
    monkeypatch.setenv("SMARG_LIBRARY_CACHE", str(tmp_path / "cache"))
