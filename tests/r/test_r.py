"""The R package, installed from its tarball. What needs no Python is tested in r/tests."""

import csv
import json
import os
import re
import signal
import subprocess
import time

import numpy as np
import pandas as pd
import pytest

from n4m import stats
from suite import builds, docs, tables, verdict
from suite.builds import ROOT
from suite.toolchains import run

TARBALL = ROOT / f"build/n4mstats_{stats.__version__}.tar.gz"


@pytest.fixture(scope="session")
def checked(tmp_path_factory):
    """The folder of R CMD check, which has installed the tarball there and logged its verdict."""
    folder = tmp_path_factory.mktemp("r")
    # The check looks for cycles among dependencies in a repository. This one is local and empty.
    (folder / "src/contrib").mkdir(parents=True)
    (folder / "src/contrib/PACKAGES").touch()
    (folder / "profile").write_text(f'options(repos = c(CRAN = "{folder.as_uri()}"))\n')
    settings = {"R_PROFILE_USER": str(folder / "profile"), "MAKEFLAGS": f"-j{os.cpu_count()}"}
    settings["_R_CHECK_PACKAGE_DEPENDS_IGNORE_MISSING_ENHANCES_"] = "true"  # see test-yardstick
    command = ["R", "CMD", "check", "--no-manual", TARBALL]
    subprocess.run(command, cwd=folder, env=os.environ | settings, check=False)
    return folder / "n4mstats.Rcheck"


@pytest.fixture
def rscript(checked, monkeypatch):
    """The command that runs a script with the package at hand."""
    monkeypatch.setenv("R_LIBS", str(checked))
    return ["Rscript", "--vanilla"]


@pytest.fixture
def r(rscript, tmp_path):
    """Runs a script in a folder that has the examples, and returns what it prints."""
    (tmp_path / "examples").symlink_to(ROOT / "examples")

    def r(script):
        (tmp_path / "script.R").write_text(f"library(n4mstats)\n{script}\n")
        return run(*rscript, "script.R", cwd=tmp_path, timeout=300)

    return r


def test_r_cmd_check_has_no_remark(checked):
    log = (checked / "00check.log").read_text()
    assert log.endswith("Status: OK\n"), log


def test_every_function_has_an_example(r):
    examples = "".join(page.read_text().split("\\examples")[1] for page in ROOT.glob("r/man/*.Rd"))
    functions = r('cat(getNamespaceExports("n4mstats"))').split()
    assert [name for name in functions if not re.search(rf"\b{name}\(", examples)] == []


@pytest.mark.parametrize(
    "families",
    [
        pytest.param(["tecator", "single_metrics", "empty_groups"], id="brief"),
        pytest.param(verdict.C_FAMILIES, id="whole", marks=pytest.mark.slow),
    ],
)
def test_the_suite(rscript, families):
    answers = [row for f in families for row in zip(*verdict.answers(f), strict=True)]
    # R has no function for the libn4m entry point.
    cases, wanted, portable = zip(*(row for row in answers if row[0].call != "libn4m"), strict=True)
    outcomes = builds.in_program(cases, [*rscript, ROOT / "tests/r/run-cases.R"])
    assert list(verdict.faults(cases, outcomes, wanted, portable))[:3] == []


def test_bytes_merge_with_those_of_python(r, tmp_path):
    def python(y, p):
        return stats.Accumulator("all", k=2, nan_policy="omit").update(y, p)

    (tmp_path / "from-python").write_bytes(python([1, 2.5, 3], [2, 3, 4]).to_bytes())
    r("""
        ours <- update(accumulator("all", k = 2, na.rm = TRUE), c(10L, NA, 30L), c(17, 13, 37))
        theirs <- from_bytes(readBin("from-python", "raw", file.size("from-python")))
        writeBin(to_bytes(merge(ours, theirs)), "from-r")
    """)
    whole = python([1, 2.5, 3, 10, float("nan"), 30], [2, 3, 4, 17, 13, 37])
    assert (tmp_path / "from-r").read_bytes() == whole.to_bytes()


def test_bytes_of_the_first_release_open(r, tmp_path):
    stored = json.loads((ROOT / "tests/data/stored-v1.json").read_text())["accumulators"][0]
    (tmp_path / "old").write_bytes(bytes.fromhex(stored["bytes"]))
    printed = r('cat(sprintf("%a", result(from_bytes(readBin("old", "raw", 9999)))[-(1:2)]))')
    assert [*map(float.fromhex, printed.split())] == [*stats.score(**stored["rows"]).values()]


@pytest.fixture
def evaluate(r, tmp_path):
    """Gives the numbers of a call in R, which has some tables, and the columns of `data`."""

    def evaluate(call, **tables):
        for name, table in tables.items():
            table.to_csv(tmp_path / f"{name}.csv", index=False, float_format=float.hex)
        r(f"""
            for (file in dir(pattern = "csv$")) assign(sub(".csv", "", file), read.csv(file))
            out <- Filter(Negate(is.character), with(data, {call}))
            writeLines(names(out), "names")
            writeBin(as.double(unlist(out)), "values")
        """)
        names = (tmp_path / "names").read_text().split()
        return dict(
            zip(names, np.fromfile(tmp_path / "values").reshape(len(names), -1), strict=True)
        )

    return evaluate


def assert_same_numbers(ours, theirs):
    theirs = theirs.select_dtypes(["number", "bool"]).astype(float)
    pd.testing.assert_frame_equal(pd.DataFrame(ours), theirs, check_exact=True)


@pytest.fixture
def data(evaluate):
    """A table, and a function that evaluates a call in R with that table's columns at hand."""
    rng = np.random.default_rng(18)
    table = pd.DataFrame({"y": rng.lognormal(size=120), "w": rng.random(120)})
    table["a"], table["b"], table["c"] = table.y.to_numpy() * rng.lognormal(0, 0.4, (3, 120))
    table["site"], table["id"] = rng.integers(2, size=120), rng.integers(30, size=120) / 1
    table["day"] = rng.permutation(120) // 2
    table.loc[5, "b"] = table.loc[9, "id"] = np.nan
    return table, lambda call: evaluate(call, data=table)


@pytest.mark.parametrize("units", ["cluster = id", "block = 4", "time = day", "seed = 2^53 - 1"])
@pytest.mark.filterwarnings("ignore::n4m.stats.IntervalWarning")
def test_intervals_and_comparisons_have_the_bits_of_python(data, units):
    table, in_r = data
    name = units.split()[0]
    options = {name: {"cluster": table.id, "block": 4, "time": table.day, "seed": 2**53 - 1}[name]}
    options |= {"confidence_level": 0.9, "n_resamples": 999, "nan_policy": "omit"}
    arguments = f"{units}, confidence_level = 0.9, n_resamples = 999, na.rm = TRUE"

    ours = in_r(f'bootstrap(y, b, c("r2", "gmfe", "pinball(0.9)"), weights = w, {arguments})')
    metrics = "r2,gmfe,pinball(0.9)"
    theirs = stats.bootstrap(table.y, table.b, metrics=metrics, weights=table.w, **options)
    for i, interval in enumerate(theirs.values()):
        assert tuple(ours[field][i] for field in interval._fields) == interval

    ours = in_r(f'compare(y, a, b, "median_ae", {arguments})')
    theirs = stats.compare(table.y, table.a, table.b, metric="median_ae", **options)
    assert tuple(ours[field][0] for field in theirs._fields) == theirs


def test_a_table_with_a_baseline_has_the_columns_and_bits_of_python(data):
    table, in_r = data
    ours = in_r("""score_frame(data, "y", c("a", "b"), "site", c("rmse", "gmfe"), na.rm = TRUE,
                               cluster = "id", baseline = "c")""")
    options = {"metrics": "rmse,gmfe", "nan_policy": "omit", "cluster": "id", "baseline": "c"}
    theirs = stats.score_frame(table, "y", ["a", "b"], by="site", **options)
    assert_same_numbers(ours, theirs)


def as_arguments(options):
    """Python's options as R's arguments."""

    def spelt(value):
        return f"c({repr(value)[1:-1]})" if isinstance(value, list) else repr(value)

    return ", ".join(f"{name} = {spelt(value)}" for name, value in options.items())


@pytest.fixture(scope="module")
def backtest():
    """Forecasts from three cutoffs, and their history, both shuffled. Locales sort the ids in
    another order than their code points do."""
    rng = np.random.default_rng(23)
    ids = [f"{letter}{i}" for letter in "aB_" for i in (1, 2, 10, 20)]
    months = pd.date_range("2020-01-01", periods=30, freq="MS").strftime("%Y-%m-%d")
    history = pd.MultiIndex.from_product([ids, months], names=["id", "ds"]).to_frame(index=False)
    history["y"] = rng.normal(size=(12, 30)).cumsum(axis=1).ravel()
    data = pd.concat(
        history[history.ds.isin(months[i + 1 : i + 4])].assign(cutoff=months[i])
        for i in (18, 22, 26)
    )
    for i, name in enumerate("abc"):
        data[name] = data.y + rng.normal(0, 1 + i / 4, len(data))
    data = data.assign(w=rng.random(len(data)), site=data.id.str.len(), area=data.id.str[:2])
    return data.sample(frac=1, random_state=1), history.sample(frac=1, random_state=2)


@pytest.mark.filterwarnings("ignore::n4m.stats.IntervalWarning")
@pytest.mark.parametrize(
    ("function", "options"),
    [
        ("score_frame", {"metrics": "mase,rmsse", "by": ["site", "cutoff"], "mean_over": "id"}),
        ("score_frame", {"metrics": "mase,rmsse", "mean_over": "id", "baseline": "c"}),
        ("score_frame", {"metrics": "mase", "mean_over": "id", "cluster": "area", "weights": "w"}),
        ("rank_models", {"metric": "mase", "mean_over": "id", "by": "site"}),
    ],
)
def test_a_backtest_has_the_bits_of_python_in_any_order(evaluate, backtest, function, options):
    data, history = backtest
    options = {"time": "ds", "cutoff": "cutoff", "season": 12, "n_resamples": 999} | options
    call = f'{function}(data, "y", c("b", "a", "c"), train = history, {as_arguments(options)})'
    ours = evaluate(call, data=data, history=history)
    data, history = (each.sort_values(["id", "ds"]) for each in backtest)
    theirs = getattr(stats, function)(data, "y", ["b", "a", "c"], train=history, **options)
    assert_same_numbers(ours, theirs)


@pytest.mark.filterwarnings("ignore::n4m.stats.IntervalWarning")
@pytest.mark.parametrize("units", [{"time": "ds"}, {"time": "ds", "cluster": "id"}])
def test_ranks_of_forecasts_have_the_bits_of_python(evaluate, backtest, units):
    data, _ = backtest
    models = 'list(three = ensemble(c("a", "b", "c")), two = ensemble(c("b", "c")), a = "a")'
    ours = evaluate(f'rank_models(data, "y", {models}, {as_arguments(units)})', data=data)
    models = {"three": stats.Ensemble([*"abc"]), "two": stats.Ensemble([*"bc"]), "a": "a"}
    assert_same_numbers(ours, stats.rank_models(data, "y", models, **units))


def test_intervals_are_printed_as_in_python(r):
    printed = r("""
        meat <- read.csv("examples/tecator_oof.csv")
        table <- score_frame(meat, "fat_true", c("fat_pred", "water_pred"), "fold", "mae",
                             baseline = "fat_ref", n_resamples = 999)
        write.csv(format_intervals(table, 999), row.names = FALSE)
    """)
    meat = pd.read_csv(ROOT / "examples/tecator_oof.csv")
    options = {"by": "fold", "metrics": "mae", "baseline": "fat_ref", "n_resamples": 999}
    table = stats.score_frame(meat, "fat_true", ["fat_pred", "water_pred"], **options)
    table = stats.format_intervals(table, n_resamples=999)
    assert [*csv.reader(printed.splitlines())] == [[*table], *table.astype(str).to_numpy().tolist()]


@pytest.mark.parametrize(
    ("rows", "call"),
    [
        (200_000, "bootstrap(y, y + 1, n_resamples = 1e7)"),
        (2_000_000, 'score(y, many, "all")'),
        (2_000_000, 'update(accumulator("all"), y, many)'),
    ],
)
def test_an_interrupt_arrives_as_r_s_own_and_leaks_nothing(rscript, tmp_path, rows, call):
    # Each of these would take minutes, and holds megabytes that R does not know of.
    (tmp_path / "script.R").write_text(f"""
        library(n4mstats)
        y <- runif({rows})
        many <- list2DF(rep(list(y + 1), 5000))
        megabytes <- function() scan("/proc/self/statm", quiet = TRUE)[1] / 256
        for (i in 1:8) tryCatch({{
            gc()
            cat("started\\n")
            {call}
        }}, interrupt = function(condition) cat(megabytes(), "\\n"))
    """)
    command, sizes = [*rscript, tmp_path / "script.R"], []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        while process.stdout.readline() == "started\n":
            time.sleep(0.3)
            process.send_signal(signal.SIGINT)
            sizes.append(float(process.stdout.readline()))
    assert (process.returncode, len(sizes)) == (0, 8)
    assert sizes[-1] - sizes[3] < 20


def test_a_lack_of_memory_is_an_error_that_r_survives(rscript):
    script = """
        y <- runif(50)
        many <- sprintf("pinball(%g)", 1:200 / 200) # each keeps 80 MB of resampled scores
        tryCatch(n4mstats::bootstrap(y, y^2, many, n_resamples = 1e7), n4m_error = print)
        n4mstats::score(1:2, 3:4)$mae
    """
    printed = run("prlimit", f"--as={2**32}", *rscript, "-", input=script, timeout=120)
    assert re.search(r"n4m_error.*memory.*\n\[1\] 2\n", printed)


@pytest.mark.slow
def test_under_sanitizers_and_without_warnings(tmp_path):
    sanitize = "-fsanitize=address,undefined -fno-sanitize-recover=all"
    warnings = "-pedantic -Wall -Wextra -Wno-cast-function-type -Werror"  # R registers by a cast
    (tmp_path / "Makevars").write_text(f"CC = gcc {sanitize}\nCFLAGS = -g -O1 {warnings}\n")
    settings = os.environ | {"R_MAKEVARS_USER": str(tmp_path / "Makevars"), "R_LIBS": str(tmp_path)}
    run("R", "CMD", "INSTALL", "--no-test-load", "-l", tmp_path, TARBALL, env=settings)
    # R itself frees little when it ends, so leaks have the test of interrupts instead.
    runtime = run("gcc", "-print-file-name=libasan.so").strip()
    settings |= {"LD_PRELOAD": runtime, "ASAN_OPTIONS": "detect_leaks=0"}
    for script in ROOT.glob("r/tests/*.R"):
        run("Rscript", "--vanilla", script, env=settings, cwd=script.parent)


def test_the_table_of_metrics_is_that_of_python(r):
    printed = r('write.table(metric_table(), quote = FALSE, sep = "\\t", row.names = FALSE)')
    names, *rows = (line.split("\t") for line in printed.upper().splitlines())
    metrics = stats.METRICS.values()
    assert rows == [[str(getattr(m, name.lower())).upper() for name in names] for m in metrics]


def test_the_examples_of_the_manual(r):
    script = "".join(docs.blocks(ROOT / "docs/r.md", "r"))
    shown = re.findall(r"^#>(.*)", script, re.M)
    assert r(f"options(width = 100)\n{script}").split() == " ".join(shown).split() != []


def test_the_random_tables_give_the_bits_or_the_errors_of_python(r, tmp_path):
    tables.write_all(tmp_path)
    lines = r("""
        index <- read.csv("index.csv")
        for (i in seq_len(nrow(index))) {
          is <- function(name) as.logical(index[[name]][i])
          data <- read.csv(paste0(i - 1, ".csv"))
          writeLines(tryCatch(n4m_error = function(e) e$kind, {
            scores <- score_frame(data, "y", c("a", "b", "c"), by = if (is("grouped")) "g",
              metrics = index$metrics[i], weights = if (is("weighted")) "w", na.rm = is("omits"))
            fields <- scores[c("n", "n_omitted", strsplit(index$metrics[i], ",")[[1]])]
            paste(lapply(fields, function(x) toString(sprintf("%a", as.double(x)))), collapse = ";")
          }))
        }
    """).splitlines()
    for table, line in zip(tables.TABLES, lines, strict=True):
        fields = [field.split(", ") for field in line.split(";")]
        bits = [[float.fromhex(x).hex() for x in xs] for xs in fields] if ";" in line else line
        assert bits == tables.expected(table)
