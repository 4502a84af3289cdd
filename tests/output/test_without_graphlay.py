"""graphlay is not installed on musl."""

import subprocess
import sys

WITHOUT = "import sys; sys.modules['graphlay'] = None; from eventbook.cli.main import main; sys.exit(main(['site']))"


def test_the_site_is_built_without_coordinates_and_says_so(repo):
    repo.ok("init")
    done = subprocess.run([sys.executable, "-c", WITHOUT], cwd=repo.root, capture_output=True, text=True)
    assert done.returncode == 0 and "graphlay is not installed" in done.stderr
    home = repo.read("build/site/index.html")
    assert 'data-graph="catalog"' in home and "data-drawings" not in home
    assert "graphlay" not in repo.ok("site").err
    assert "data-drawings" in repo.read("build/site/index.html")
