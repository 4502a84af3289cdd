"""eventbook as users get it: installed outside the checkout."""

import os
import shutil
import site
import subprocess
import sys
import venv
from importlib.metadata import distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from support import PROJECT, Repo


def run(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_starts_a_catalog_that_passes(tmp_path, source):
    project = Repo(tmp_path / "project")
    project.copy(PROJECT, "generator", "templates", "pyproject.toml", "hatch_build.py", "README.md", ".gitignore")
    project.commit()
    wanted = f"git+{project.root.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", project.root)
        (wanted,) = (tmp_path / "dist").glob("*.whl")
    venv.create(tmp_path / "env")
    python = tmp_path / "env/bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-deps", wanted)
    shutil.rmtree(project.root)
    # The dependencies are borrowed from this environment. Its own .pth files, and so its eventbook, are not.
    packages = Path(run(python, "-c", "import site; print(site.getsitepackages()[0])").strip())
    (packages / "dependencies.pth").write_text(os.linesep.join(site.getsitepackages()))
    assert (packages / "eventbook/py.typed").exists()
    user = Repo(tmp_path / "user")
    for command in ("init", "generate", "check", "site"):
        run(tmp_path / "env/bin/eventbook", command, cwd=user.root)
    assert run(tmp_path / "env/bin/eventbook", "--version").startswith("eventbook 0.")
    assert run(python, "-c", "import eventbook; print(eventbook.__file__)").startswith(str(packages))
    run(python, "-m", "mkdocs", "build", "--strict", cwd=user.root)


@pytest.mark.parametrize("on_musl", [False, True])
def test_graphlay_is_required_only_where_it_has_a_wheel(tmp_path, on_musl):
    project = Repo(tmp_path / "project").copy(PROJECT, "pyproject.toml", "hatch_build.py", "README.md")
    project.write("generator/eventbook/__init__.py", "")
    project.write("templates/none", "")
    platform = "musllinux_1_2_x86_64" if on_musl else "manylinux_2_17_x86_64"
    project.write("hatch_build.py", f"{project.read('hatch_build.py')}tags.platform_tags = lambda: [{platform!r}]\n")
    run(sys.executable, "-m", "build", "--wheel", project.root)
    [wheel] = project.root.glob("dist/*.whl")
    [built] = distributions(path=[str(wheel)])
    names = {Requirement(one).name for one in built.requires}
    assert "jinja2" in names and ("graphlay" in names) != on_musl
