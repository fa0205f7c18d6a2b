"""Writes the core as n4m_stats.c and n4m_stats.h: amalgamate.py FOLDER SOURCE...

Each header stands once, ahead of the sources. The exception is a template, such as the body of the
vector kernels: it reads macros that a source has defined, so that source gets a copy of its own.

C has one file scope, so each source stands between macros that give its names a suffix. Names that
start with n4m_ belong to the whole library, and stay.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PUBLIC = ROOT / "include"

INCLUDE = re.compile(r'^#include (?:"(.*)"|<(n4m/.*)>).*\n', re.M)
GUARD = re.compile(r"^#ifndef (\w+_H)\n#define \1\n(.*)^#endif\s*\Z", re.M | re.S)
PROSE = r"""/\*(?s:.*?)\*/|//.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""

PREAMBLE = """
#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE /* it must come before the first system header */
#endif

#ifdef __GNUC__ /* these come from putting all headers in one file */
#pragma GCC diagnostic ignored "-Wshadow"
#pragma GCC diagnostic ignored "-Wunused-function"
#endif

#include "n4m_stats.h"
"""


def code_of(text: str) -> str:
    return re.sub(PROSE, " ", text)


def macros_of(text: str) -> set[str]:
    return set(re.findall(r"^#\s*define (\w+)", text, re.M)) - {"_GNU_SOURCE"}


def names_of(text: str) -> set[str]:
    """The functions, variables, types and constants that a text declares at file scope."""
    code = re.sub(r"^#(?:.*\\\n)*.*", "", code_of(text), flags=re.M)
    names = re.findall(r"\b(?:struct|union|enum) (\w+) \{", code)
    for constants in re.findall(r"\benum(?: \w+)? \{(.*?)\}", code, re.S):
        names += re.findall(r"(?:^|,)\s*(\w+)", constants)
    names += re.findall(r"^[A-Z_]+\(([a-z]\w*)", code, re.M)  # as in STATIC_ASSERT(name, claim)
    code = re.sub(r"\b(__attribute__|[A-Z_]+)\(", "(", code)
    code = re.sub(r"\(\*(?:const )?(\w+)(?:\[\w*\])*\)", r" \1", code)  # pointers to functions
    for inner, left in [(r"\{[^{}]*\}", " "), (r"\([^()]*\)|\[[^][]*\]", ";"), (r"=[^,;]*", ";")]:
        while (shorter := re.sub(inner, left, code)) != code:
            code = shorter
    names += re.findall(r"(\w+)\s*[;,]", code)
    return {name for name in names if not re.match(r"n4m_|N4M_|__|\d|(enum|struct|union)$", name)}


def respelt(text: str, spellings: dict[str, str]) -> str:
    """Renames all but the members of structures, which no macro could tell from other names."""

    def in_struct(word: re.Match[str]) -> bool:
        return bool(re.search(r"\b(struct|union)( \w+)? \{[^{}]*\Z", text[: word.start()]))

    def spelt(word: re.Match[str]) -> str:
        if word[0] not in spellings:
            return word[0]
        is_member = re.match(r"[;,[]|\)\(", text[word.end() :]) and in_struct(word)
        return word[0] if is_member else spellings[word[0]]

    return re.sub(rf"{PROSE}|(?:\.|->)?\w+", spelt, text)


def included_by(path: Path, line: re.Match[str]) -> Path:
    return (path.parent / line[1] if line[1] else PUBLIC / line[2]).resolve()


def closure(path: Path, seen: set[Path]) -> Iterator[Path]:
    """A file after all that it includes, leaving out what has been seen."""
    if path not in seen:
        seen.add(path)
        for line in INCLUDE.finditer(path.read_text("utf-8")):
            yield from closure(included_by(path, line), seen)
        yield path


def text_of(path: Path) -> str:
    return f"\n/* ==== {path.relative_to(ROOT).as_posix()} ==== */\n" + GUARD.sub(
        r"\2", path.read_text("utf-8")
    )


@dataclass
class Part:
    """A source or a shared header, with its templates."""

    text: str = ""
    sees: set[Path] = field(default_factory=set)
    spellings: dict[str, str] = field(default_factory=dict)


class Amalgamation:
    def __init__(self) -> None:
        self.public = list(closure(PUBLIC / "n4m/n4m.h", set()))
        self.headers = {path: Part() for path in self.public}
        self.names: set[str] = set()  # those of the shared headers, and likewise:
        self.macros: set[str] = set()

    def is_template(self, header: Path, part: Part) -> bool:
        texts = [path.read_text("utf-8") for path in closure(header, set(part.sees))]
        words = set(re.findall(r"\w+", code_of("".join(texts))))
        return not GUARD.search(texts[-1]) or bool(words & macros_of(part.text))

    def read(self, path: Path, part: Part) -> Part:
        text, start = text_of(path), 0
        for line in INCLUDE.finditer(text):
            part.text += text[start : line.start()]
            header, start = included_by(path, line), line.end()
            if header in part.sees:
                continue
            if header not in self.public and self.is_template(header, part):
                if GUARD.search(header.read_text("utf-8")):
                    part.sees.add(header)
                self.read(header, part)
            else:
                shared = self.share(header)
                part.sees |= {header, *shared.sees}
                part.spellings |= shared.spellings
        part.text += text[start:]
        return part

    def share(self, header: Path) -> Part:
        """A header keeps its names, unless an earlier one has them."""
        if header not in self.headers:
            part = self.headers[header] = self.read(header, Part())
            macros = macros_of(part.text)
            names = names_of(part.text) - macros
            part.spellings |= suffixed((names | macros) & (self.names | self.macros), header)
            self.names |= names
            self.macros |= macros
        return self.headers[header]

    def scoped(self, part: Part, is_source: bool) -> str:
        """A macro does the renaming where it can, since `#name` and `##` then work as before."""
        words = set(re.findall(r"\w+", part.text))
        members = set(re.findall(r"(?:\.|->)(\w+)", code_of(part.text)))
        spellings = {old: new for old, new in part.spellings.items() if old in words}
        in_text = {old: new for old, new in spellings.items() if old in members | self.macros}
        by_macro = sorted(spellings.keys() - in_text.keys())
        text = respelt(part.text, in_text)
        before = "".join(f"#define {name} {spellings[name]}\n" for name in by_macro)
        ending = [*by_macro, *sorted(macros_of(text) if is_source else [])]
        title, _, body = text.partition("==== */\n")
        return f"{title}==== */\n{before}{body}" + "".join(f"#undef {name}\n" for name in ending)

    def header(self) -> str:
        text = "".join(INCLUDE.sub("", text_of(path)) for path in self.public)
        return f"#ifndef N4M_STATS_H\n#define N4M_STATS_H\n{text}#endif\n"

    def source(self, paths: list[Path]) -> str:
        self.share(ROOT / "csrc/exact/binary64.h")  # its pragmas must precede all arithmetic
        sources = {path: self.read(path, Part()) for path in paths}
        for path, part in sources.items():
            macros = macros_of(part.text)
            names = names_of(part.text) - macros
            part.spellings |= suffixed(names | (macros & self.macros), path)
        texts = [self.scoped(part, False) for part in self.headers.values() if part.text]
        return PREAMBLE + "".join(texts + [self.scoped(part, True) for part in sources.values()])


def suffixed(names: set[str], path: Path) -> dict[str, str]:
    return {name: f"{name}_in_{path.parent.name}_{path.stem}_{path.suffix[1:]}" for name in names}


def main(folder: Path, sources: list[Path]) -> None:
    licence = (ROOT / "LICENSE").read_text("utf-8")
    notice = f"/* n4m-stats, written by `make amalgamation`. Do not edit it here.\n\n{licence}*/\n"
    whole = Amalgamation()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "n4m_stats.h").write_text(notice + whole.header(), "utf-8")
    (folder / "n4m_stats.c").write_text(notice + whole.source(sources), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sorted(Path(source).resolve() for source in sys.argv[2:]))
