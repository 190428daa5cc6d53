import pytest

from bot.cli import main


@pytest.fixture
def smarg(capsys):
    """Runs a command line, and returns its status, stdout and stderr."""

    def run(*arguments):
        return main([str(argument) for argument in arguments]), *capsys.readouterr()

    return run
