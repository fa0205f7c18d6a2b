"""Install conda-forge's emscripten into the folder given, without root or conda."""

import asyncio
import sys
from pathlib import Path

from rattler import VirtualPackage, install, solve


async def fetch(prefix: Path) -> None:
    records = await solve(
        ["conda-forge"], ["emscripten=4.0.9"], virtual_packages=VirtualPackage.detect()
    )
    await install(records, prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(fetch(Path(sys.argv[1])))
