"""Install one conda-forge package into a folder, without root or conda: SPEC FOLDER."""

import asyncio
import os
import sys
from pathlib import Path

from rattler import VirtualPackage, install, solve


async def fetch(spec: str, prefix: Path) -> None:
    records = await solve(["conda-forge"], [spec], virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(fetch(sys.argv[1], Path(sys.argv[2])))
    os._exit(0)  # rattler's threads can outlive the call, and then abort Python as it shuts down
