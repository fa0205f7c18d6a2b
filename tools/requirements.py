"""Print the requirements of one of the project's extras, a line each: EXTRA."""

import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

PROJECT = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]


def requirements(extra: str) -> Iterator[str]:
    for requirement in PROJECT["optional-dependencies"][extra]:
        name, _, extras = requirement.rstrip("]").partition("[")
        if name == PROJECT["name"]:
            for included in extras.split(","):
                yield from requirements(included)
        else:
            yield requirement


if __name__ == "__main__":
    print(*requirements(sys.argv[1]), sep="\n")
