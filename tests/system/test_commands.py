"""The commands as the manual and their own help show them."""

import re
import shlex
from importlib import import_module

import pytest
from django.core.management import get_commands

from annotate.site.cli import COMMANDS
from tests.annotate.study import codebook
from tests.installation import ROOT, TONE, Installation

MANUAL = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")


def command_class(name):
    return import_module(f"{get_commands()[name]}.management.commands.{name}").Command


def test_the_overview_and_the_manual_list_every_command():
    ours = {name for name, app in get_commands().items() if app.startswith("annotate.")}

    assert ours == set(COMMANDS)
    assert ours == set(re.findall(r"^\| `(\w+)", MANUAL, re.MULTILINE))


@pytest.mark.parametrize("name", COMMANDS)
def test_the_example_in_each_commands_help_is_valid(name):
    command = command_class(name)()
    parser = command.create_parser("intercoder", name)
    program, given, *arguments = shlex.split(command.example)

    parser.parse_args(arguments)

    assert (program, given) == ("intercoder", name)
    assert command.example in parser.format_help()


@pytest.mark.long
def test_the_manuals_study_runs_as_it_is_written(installation):
    for name, content in re.findall(r"`([\w.]+)`:\n\n```\w+\n(.*?)```", MANUAL, re.DOTALL):
        installation.write(name, content)
    lines = "".join(re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL)).splitlines()

    output = "\n".join(installation.run(*shlex.split(line, comments=True)[1:]) for line in lines)

    assert len(lines) > 15
    for shown in re.findall(r"```text\n(.*?)```", MANUAL, re.DOTALL):
        assert shown.strip() in output


def test_the_codebook_in_the_docs_is_valid():
    files = (ROOT / "docs" / "files.md").read_text(encoding="utf-8")
    [example] = re.findall(r"```yaml\n(.*?)```", files, re.DOTALL)

    assert [q.type for q in codebook(example).questions] == ["ordinal", "multi", "number", "text"]


def test_the_python_in_the_docs_runs(installation):
    library = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    code = "".join(re.findall(r"```python\n(.*?)```", library, re.DOTALL))
    shown = re.findall(r"print\(.*\)  # (.*)", code)

    assert installation.python(code).splitlines() == shown


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("started"))
    installation.run("create", "p", "--codebook", installation.write("codebook.yaml", TONE))
    return installation


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("frobnicate", "no command"),
        ("create p", "already a project"),
        ("create q --codebook missing.yaml", "missing.yaml: No such file"),
        ("agreement nope", "The projects are: p"),
        ("agreement p --json", "no rounds yet"),
        ("import p units .", "not a kind of file"),
        ("round p main --coders-per-unit 2", "corpus is empty"),
        ("compare p", "no gold"),
        ("export p units -o units.pdf", "csv, xlsx or jsonl"),
        ("export p units -o missing/units.csv", "No such file"),
        ("token nobody", "no account"),
        ("restore missing", "No such file"),
    ],
)
def test_bad_input_gets_one_plain_message(started, line, cause):
    done = started.attempt(*line.split())

    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
