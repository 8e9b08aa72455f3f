"""Every page and every export, on each way of running that the README gives but Docker."""

import re
import subprocess
import sys
import sysconfig
import venv
from importlib import metadata
from pathlib import Path

import pandas as pd
import pytest
from packaging.utils import canonicalize_name

from tests.browser.driver import COMMAND, serving
from tests.tables import measurements

ROOT = Path(__file__).parents[2]


def python_with_requirements(folder):
    """An environment that borrows the packages in requirements.txt, and has nothing else."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    required = re.findall(r"(?m)^([\w.-]+)==", (ROOT / "requirements.txt").read_text())
    for installed in metadata.distributions():
        if canonicalize_name(installed.name) in required:
            for top in {file.parts[0] for file in installed.files} - {"..", "__pycache__"}:
                if not (packages / top).exists():
                    (packages / top).symlink_to(installed.locate_file(top))
    return folder / "bin" / "python"


def by_command(_):
    return [COMMAND, "--port"], {}


def from_a_clone(folder):
    python = python_with_requirements(folder)
    assert subprocess.run([python, "-Ic", "import pca_workbench"], capture_output=True).returncode
    return [python, "-m", "streamlit", "run", ROOT / "app.py", "--server.port"], {"PYTHONPATH": ""}


def from_a_wheel(folder):
    python, pip = python_with_requirements(folder), [sys.executable, "-Im", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    wheel = next(folder.glob("*.whl"))
    subprocess.run([*pip, "--python", python, "install", "--no-deps", wheel], check=True)
    return [python.with_name("pca-workbench"), "--port"], {"PYTHONPATH": ""}


@pytest.mark.parametrize("way", [by_command, from_a_clone, from_a_wheel])
def test_every_page_opens_and_every_export_arrives(visit, tmp_path, way):
    frame = pd.DataFrame({"site": ["hill", "shore", "wood"] * 20} | measurements())
    frame.to_excel(tmp_path / "plants.xlsx", index=False)
    command, environment = way(tmp_path / "environment")
    files = []
    with serving(command, **environment) as server:
        user = visit(url=server.url).upload(tmp_path / "plants.xlsx")
        pages = user.page.get_by_test_id("stSidebarNavLink").locator("p").all_inner_texts()
        assert len(pages) == len(list((ROOT / "pages").glob("*.py")))
        for title in pages:
            assert "60 rows" in user.go(title).text()
            buttons = user.main.locator("[class*=st-key-download-] button:visible p")
            files += [user.download(name, tmp_path) for name in buttons.all_inner_texts()]
        assert "Traceback" not in server.log.read_text()
    names = {file.name for file in files if file.stat().st_size}
    assert names >= {"report.html", "results.xlsx", "scores.csv", "analysis.json", "reproduce.zip"}
