"""The npm package in Node; wasm.js does the timing."""

import json
from collections.abc import Iterator

import numpy as np
from measure import BUILD, HERE, Doubt, Row, medians, output, ulps
from samples import exact, ordinary


def rows() -> Iterator[Row]:
    y, p = ordinary(10**6)
    np.concatenate([y, p]).tofile(BUILD / "pairs.f64")
    sizes = {10**6: "10⁶", 100: "100"}
    answers = {n: exact(y[:n], p[:n]) for n in sizes}
    for name, result in json.loads(output("node", HERE / "wasm.js", BUILD / "pairs.f64")):
        size, right = sizes[result["n"]], answers[result["n"]]
        errors = (ulps(values[::-1], right[::-1]) for values in result["values"])
        times = medians(result["rounds"], Doubt(*result["doubt"]))
        yield Row(f"{size} pairs in WebAssembly", name, *times, *errors)
