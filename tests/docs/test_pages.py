import re
import shlex

import pytest

from rulekit.base.spec import OutputOptions, Spec
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    found = re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S)
    return [code for tag, code in found if tag == language]


@pytest.fixture
def shop(cli):
    assert cli("demo", "--files", "shop").status == 0


@pytest.mark.parametrize("page", ["ranking.md", "mining.md"])
def test_the_commands_of_a_page_work(cli, shop, page):
    commands = [line for code in blocks(page, "") for line in code.splitlines()]
    assert commands
    for command in commands:
        status, _, message = cli(*shlex.split(command)[1:])
        assert status == 0, message


def test_the_python_examples_work(shop, capsys):
    exec("\n".join(blocks("python.md", "python")), {})
    assert "excess" in capsys.readouterr().out


def test_the_readme_shows_the_demos_real_output(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    shown = re.search(r"^The best by lift.*?(?=```)", PAGES[0].read_text(), re.M | re.S)[0]
    assert shown in cli("demo").out


def test_every_option_is_documented():
    text = "".join(page.read_text() for page in PAGES)
    flags = [
        group.flag(name) for group in (Spec, OutputOptions) for name in group.__dataclass_fields__ if name != "data"
    ]
    assert [flag for flag in flags if flag not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", re.sub(r"`[^`]*`", "", page.read_text())):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
