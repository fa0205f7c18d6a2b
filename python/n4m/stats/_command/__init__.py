"""The n4m-stats command: from a predictions file to scores and plots."""

from collections.abc import Sequence

from n4m._shared.shell import run_command

PROGRAM = "n4m-stats"


def main(argv: Sequence[str] | None = None) -> int:
    def body() -> int:
        from .command import run

        # glibc keeps freed memory up to the size of the largest piece it has freed. Else it gives
        # each block of text back to the system, and faulting the next one in takes a fifth longer.
        bytes(1 << 24)
        return run(argv)

    return run_command(PROGRAM, body)
