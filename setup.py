"""Builds the extension module from the C core. The rest of the packaging is in pyproject.toml."""

import re
import sys
import sysconfig
from graphlib import TopologicalSorter
from pathlib import Path

from cffi import FFI
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

MODULE = "n4m._shared.binding._native"
INCLUDE = Path("include/n4m")
SHIMS = sorted(Path("python").glob("*.h"))
# One wheel serves every Python from 3.11 on, but free-threaded builds have no stable ABI.
STABLE_ABI = not sysconfig.get_config_var("Py_GIL_DISABLED")

# No a * b + c may be fused. Symbols are hidden, since libn4m exports the same names. Python's own
# -fwrapv would keep loops from running on vectors.
GNU_FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fvisibility=hidden", "-fno-wrapv"]
# MSVC reads C as C89 with extensions unless told, and has no C99 mode. Before Visual Studio 2022,
# /fp:precise allows fusing, which a pragma in csrc/exact/binary64.h turns off.
MSVC_FLAGS = ["/std:c11", "/fp:precise", "/utf-8"]


def public_headers() -> list[Path]:
    """Each comes after those that it includes, since cffi does not follow an #include."""
    includes = {
        header.name: re.findall(r'^#include "(.*)"', header.read_text(encoding="utf-8"), re.M)
        for header in sorted(INCLUDE.glob("*.h"))
    }
    return [INCLUDE / name for name in TopologicalSorter(includes).static_order()]


def declarations(header: Path) -> str:
    """The part of a header that cffi can read, so that no declaration is written twice."""
    text = header.read_text(encoding="utf-8")
    text = re.sub(r"#ifdef __cplusplus\n.*?#endif", "", text, flags=re.S)
    text = re.sub(r"^static inline ([^{]*) \{.*?^\}", r"\1;", text, flags=re.S | re.M)
    return re.sub(r"^#(?!define \w+ \d+$).*|N4M_API ", "", text, flags=re.M)


class BuildWithCffi(build_ext):
    def build_extension(self, extension: Extension) -> None:
        ffi = FFI()
        ffi.cdef("".join(map(declarations, [*public_headers(), *SHIMS])))
        ffi.set_source(MODULE, "".join(f'#include "{shim.name}"\n' for shim in SHIMS))
        glue = Path(self.build_temp, "native.c")
        glue.parent.mkdir(parents=True, exist_ok=True)
        ffi.emit_c_code(str(glue))
        extension.sources = [*extension.sources, str(glue)]
        is_msvc = self.compiler.compiler_type == "msvc"
        extension.extra_compile_args = MSVC_FLAGS if is_msvc else GNU_FLAGS
        extension.extra_link_args = [] if sys.platform == "win32" else ["-pthread"]
        super().build_extension(extension)


def files(*patterns: str) -> list[str]:
    return sorted(path.as_posix() for pattern in patterns for path in Path().glob(pattern))


setup(
    version=re.findall(r'N4M_STATS_VERSION "(.*)"', (INCLUDE / "context.h").read_text("utf-8"))[0],
    cmdclass={"build_ext": BuildWithCffi},
    options={"bdist_wheel": {"py_limited_api": "cp311"}} if STABLE_ABI else {},
    ext_modules=[
        Extension(
            MODULE,
            sources=files("csrc/*/*.c", "python/*.c"),
            depends=files("csrc/*/*.h", "include/n4m/*.h", "python/*.h"),
            include_dirs=["include", "python"],
            define_macros=[("N4M_API", ""), *[("Py_LIMITED_API", "0x030B0000")] * STABLE_ABI],
            py_limited_api=STABLE_ABI,
        )
    ],
)
