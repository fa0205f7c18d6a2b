"""The npm package in Node; wasm.js does the timing."""

import json
from collections.abc import Iterator

import numpy as np
from measure import BUILD, HERE, Doubt, Row, medians, output, ulps
from samples import exact, ordinary

LOOP = "a JavaScript loop"

# For each race of wasm.js: the work, the peer, and the rows whose scores it returns.
RACES = {
    "typed": ("10⁶ pairs in WebAssembly", LOOP, slice(None)),
    "library": ("10⁶ pairs in WebAssembly", "simple-statistics' rSquared", slice(None)),
    "short": ("100 pairs in WebAssembly", LOOP, slice(100)),
    "plain": ("10⁶ pairs in WebAssembly, plain arrays", LOOP, slice(None)),
    "keys": ("10⁶ pairs in WebAssembly, 1,000 text keys", LOOP, slice(None, None, 1000)),
    "shuffled": ("10⁶ pairs in WebAssembly, the same keys shuffled", LOOP, slice(None, None, 1000)),
}


def rows() -> Iterator[Row]:
    y, p = ordinary(10**6)
    np.concatenate([y, p]).tofile(BUILD / "pairs.f64")
    for name, (work, peer, scored) in RACES.items():
        result = json.loads(output("node", HERE / "wasm.js", BUILD / "pairs.f64", name))
        right = exact(y[scored], p[scored])
        errors = (ulps(values[::-1], right[::-1]) for values in result["values"])
        yield Row(work, peer, *medians(result["rounds"], Doubt(*result["doubt"])), *errors)
