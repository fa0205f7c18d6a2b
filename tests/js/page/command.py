"""Runs each line of standard input as a command, since starting Python for each would take long."""

import contextlib
import io
import json
import os
import shlex
import sys

from n4m.stats._command import main

for line in sys.stdin:
    folder, command = json.loads(line)
    os.chdir(folder)
    with (
        contextlib.redirect_stdout(io.StringIO()) as out,
        contextlib.redirect_stderr(io.StringIO()) as err,
    ):
        status = main(shlex.split(command)[1:])
    print(json.dumps({"status": status, "out": out.getvalue(), "err": err.getvalue()}), flush=True)
