"""Every command in the README, the docs and the help runs, and prints what is shown."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from command import EXECUTABLE
from public_surface import commands, help_text

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("examples/README.md")]
EXAMPLES = sorted([*ROOT.glob("examples/*.sh"), *ROOT.glob("examples/*.py")])


@pytest.fixture
def shell(tmp_path):
    """Runs a command in a scratch folder that looks like the repository's root."""
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    environment = os.environ | {"PATH": f"{EXECUTABLE.parent}{os.pathsep}{os.environ['PATH']}"}

    def run(*command):
        return subprocess.run(
            command,
            cwd=tmp_path,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    return run


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


@pytest.mark.parametrize("page", pages_with("console"))
def test_console_blocks_show_real_output(page, shell):
    for block in blocks(page, "console"):
        for step in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.M)[1:]:
            command, *shown = step.splitlines()
            done = shell("bash", "-c", command)
            fails = any(line.startswith(("error:", "FAIL")) for line in shown)
            assert bool(done.returncode) == fails, f"{command}\n{done.stdout}"
            printed = " ".join(done.stdout.split())
            # A page may fold a long line, or leave parts out with an ellipsis.
            for part in re.split(r"…|\.\.\.|\n", "\n".join(shown)):
                assert " ".join(part.split()) in printed, f"{command}\n{done.stdout}"


@pytest.mark.parametrize("page", pages_with("python"))
def test_python_blocks_run(page, shell):
    done = shell(sys.executable, "-W", "error", "-c", "\n".join(blocks(page, "python")))
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_examples_run(example, shell):
    done = shell("bash" if example.suffix == ".sh" else sys.executable, example)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("path", list(commands()), ids=" ".join)
def test_help_ends_with_an_example_that_runs(path, shell):
    _, marker, example = help_text(path).rpartition("Example:")
    assert marker and f"variate {path[0]}" in example
    done = shell("bash", "-o", "pipefail", "-c", example)
    assert done.returncode == 0, done.stdout


def test_readme_figure_is_what_its_command_draws(shell, tmp_path):
    """To redraw it, run the README's command and move the picture to docs/."""
    from PIL import Image

    def blurred(path):
        # Coarse enough to ignore how another matplotlib draws letters.
        with Image.open(path) as picture:
            return np.asarray(picture.convert("L").resize((48, 32), Image.Resampling.BOX), float)

    (command,) = re.findall(r"^\$ (.*--plot.*)", PAGES[0].read_text(encoding="utf-8"), re.M)
    shown, gaps = blurred(ROOT / "docs" / "correlations.png"), []
    for variant in (command, command.replace("--df 20", "--df 5")):
        assert shell("bash", "-c", variant).returncode == 0
        gaps.append(np.abs(blurred(tmp_path / "correlations.png") - shown).mean())
    assert gaps[0] < 2.5 < gaps[1]
