import re
import shlex
import subprocess
from pathlib import Path

import pytest

from bot.cli import main

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.fixture(autouse=True)
def beside_the_data(away_from_real_settings):
    Path("data").symlink_to(ROOT / "data")


@pytest.mark.parametrize("page", ["README.md", "docs/exercises.md", "docs/pipelines.md"])
def test_the_shell_examples_run(page, capsys):
    lines = "".join(blocks(ROOT / page, "sh")).splitlines()
    assert any(line.startswith("smarg") for line in lines)
    for line in lines:
        if line.startswith("smarg"):
            assert main(shlex.split(line)[1:]) == 0, capsys.readouterr().err
        elif line.startswith("printf"):
            subprocess.run(line, shell=True, check=True)


def test_the_python_examples_run():
    names = {}
    for block in blocks(ROOT / "docs/python.md", "python"):
        exec(block, names)
    assert names["model"].summary().documents == 827


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.is_file(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
