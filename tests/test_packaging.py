import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
INSTALLED_AS = {"bot": "bot", "corpus_engine": "corpus_engine", "data": "corpus_engine/data"}


def test_the_wheel_holds_all_the_source_and_data(tmp_path):
    project = tmp_path / "project"
    for folder in INSTALLED_AS:
        shutil.copytree(ROOT / folder, project / folder, ignore=shutil.ignore_patterns("__pyc*"))
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, project)
    expected = {
        f"{installed}/{path.relative_to(project / folder).as_posix()}"
        for folder, installed in INSTALLED_AS.items()
        for path in (project / folder).rglob("[!.]*.*")
    }
    build = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=project, check=True, capture_output=True)
    [wheel] = (project / "dist").iterdir()
    assert {
        name for name in zipfile.ZipFile(wheel).namelist() if "dist-info" not in name
    } == expected
