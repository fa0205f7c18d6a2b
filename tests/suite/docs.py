"""Runs the examples of a Markdown page, in a folder that has a copy of examples/.

A `pycon` block is a doctest, and a `console` block has commands with their output. A `js` or `c`
block is a program, whose comments at the ends of lines are what it prints. A `python` block is a
doctest that needs the libraries of `make test-training`.
"""

import doctest
import re
import subprocess

from .builds import ROOT

PAGES = [ROOT / "README.md", ROOT / "wasm/README.md", *sorted(ROOT.glob("docs/*.md"))]
PROGRAMS = {
    "js": "node --input-type=module",
    "c": "cc -xc -std=c99 -Wall -Werror - -I$PREFIX/include/n4m-stats -L$PREFIX/lib -ln4m_stats"
    " && ./a.out",
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.M | re.S)


def output_of(command, environment, stdin=""):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.run(command, shell=True, env=environment, input=stdin, **options).stdout


def check_python(page, language="pycon"):
    # Whitespace is not compared, and a blank line would end the expected output.
    text = "".join(blocks(page, language)).replace("\n\n", "\n")
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test).failed == 0


def check_programs(page, environment):
    for language, command in PROGRAMS.items():
        for source in blocks(page, language):
            printed = output_of(command, environment, source)
            assert printed.splitlines() == re.findall(r"; // (.*)", source)


def check_commands(page, environment):
    for block in blocks(page, "console"):
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            assert output_of(command, environment).split() == shown.split()
