"""Threads, forks, imports and memory limits."""

import os
import subprocess
import sys
import threading

import numpy as np
import pytest

from n4m.stats import N4mError, score


def test_threads_get_their_own_results_and_errors():
    seen = {}

    def work(row):
        y = np.arange(50_000.0)
        seen[row] = {score(y, y + row).mae for _ in range(50)}
        y[row] = np.nan
        for _ in range(50):
            with pytest.raises(N4mError) as caught:
                score(y, y)
            seen[row].add(caught.value.row)

    threads = [threading.Thread(target=work, args=[row]) for row in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert seen == {row: {row} for row in range(4)}


def python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, timeout=120
    )


def test_scoring_arrays_imports_no_other_library():
    done = python("import sys, n4m.stats as s; s.score([1], [2], weights=[1]); print(*sys.modules)")
    assert "n4m.stats" in done.stdout.split()
    others = {"pandas", "narwhals", "pyarrow", "polars", "xarray", "dask", "pint", "astropy"}
    assert others.isdisjoint(done.stdout.split())


def test_the_environment_forces_a_kernel():
    code = "import n4m.stats as s; s.score([1], [2]); print(s.kernel())"
    assert python(code, N4M_STATS_KERNEL="portable").stdout == "portable\n"
    assert (
        'N4M_STATS_KERNEL asks for the kernel "mmx"' in python(code, N4M_STATS_KERNEL="mmx").stderr
    )


def test_threads_work_after_a_fork():
    code = """
import os, numpy as np, n4m.stats as s
y = np.arange(2e6); before = s.score(y, y[::-1])
if os.fork(): print(os.wait()[1])
else: os._exit(s.score(y, y[::-1]) != before)
"""
    assert python(code).stdout == "0\n"


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's RLIMIT_DATA")
@pytest.mark.parametrize("dtype", ["<f8", ">f8"])
def test_a_mapped_file_scores_under_a_smaller_memory_cap(tmp_path, dtype):
    code = f"""
import resource, numpy as np, n4m.stats as s
x = np.memmap({str(tmp_path / "x")!r}, {dtype!r}, "w+", shape=(2, 40_000_000))
x[1, -1] = 40_000_000
resource.setrlimit(resource.RLIMIT_DATA, (250_000_000,) * 2)
print(s.score(x[0], x[1]).mae)
"""
    done = python(code, OPENBLAS_NUM_THREADS="1")
    assert done.stdout == "1.0\n", done.stderr


@pytest.mark.parametrize(
    ("module", "use", "extra"),
    [
        ("sklearn", "n4m.stats.scorer('rmse')", "sklearn"),
        ("matplotlib", "import n4m.stats.plot", "plot"),
    ],
)
def test_a_missing_extra_is_named(module, use, extra):
    done = python(f"import sys, n4m.stats; sys.modules['{module}'] = None; {use}")
    assert f"n4m-stats[{extra}]" in done.stderr
