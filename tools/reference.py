"""Prints docs/reference.md: each public name of the Python package, from its docstring."""

import importlib
import inspect
import re
import textwrap
from collections.abc import Iterator
from typing import Any

MODULES = (
    "n4m.stats",
    "n4m.stats.plot",
    "n4m.stats.sklearn",
    "n4m.stats.boosting",
    "n4m.fit",
    "n4m.fit.plot",
)
INTERNAL = ("N4mError.about", "N4mError.after", "N4mError.reworded")  # how we word an error
INTRODUCTION = """# Python reference

Every public function and class, with the start of its help. `help(name)` shows the arguments and an
example too. `make format` writes this page from the docstrings."""


def public_items(module_name: str) -> Iterator[tuple[str, Any]]:
    """The functions and classes of a module, each class followed by its methods."""
    module = importlib.import_module(module_name)
    for name in sorted(module.__all__, key=str.lower):
        item = getattr(module, name)
        if inspect.isfunction(item) or inspect.isclass(item):
            yield name, item
        if inspect.isclass(item):
            for member in vars(item):
                method: Any = getattr(item, member, None)
                is_own = inspect.isfunction(method) or inspect.ismethod(method)
                is_public = is_own and not method.__name__.startswith("_") and method.__doc__
                if is_public and f"{name}.{member}" not in INTERNAL:
                    yield f"{name}.{member}", method


def summary(item: Any) -> str:
    """The first paragraph, and the one that says what is returned."""
    first, *others = (inspect.getdoc(item) or "").split("\n\n")
    returned = (text for text in others if text.startswith("Returns"))
    return " ".join(" ".join([first, *returned]).split())


def call_of(name: str, item: Any) -> str:
    """The arguments that have no default, and dots for the others."""
    if inspect.isclass(item):
        return name
    parameters = [x for x in inspect.signature(item).parameters.values() if x.name != "self"]
    shown = [
        x.name + "=" * (x.kind is x.KEYWORD_ONLY)
        for x in parameters
        if x.default is x.empty and x.kind is not x.VAR_KEYWORD
    ]
    return f"{name}({', '.join(shown + ['...'] * (len(shown) < len(parameters)))})"


def entry(name: str, item: Any) -> str:
    bullet = "  - " if "." in name else "- "
    text = re.sub(r"Returns: (.)", lambda found: f"Returns {found[1].lower()}", summary(item))
    return textwrap.fill(
        f"`{call_of(name, item)}`: {text}",
        100,
        initial_indent=bullet,
        subsequent_indent=" " * len(bullet),
        break_on_hyphens=False,
    )


def page() -> str:
    parts = [INTRODUCTION]
    for module in MODULES:
        parts += [f"## {module}", "\n".join(entry(*each) for each in public_items(module))]
    return "\n\n".join(parts)


if __name__ == "__main__":
    print(page())
