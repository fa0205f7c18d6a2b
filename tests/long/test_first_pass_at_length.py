"""Compares the two paths on 10^8 cells, and drops each term of the first pass's bounds."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from suite import builds
from suite.first_pass import FOR_THE_FIRST_PASS
from suite.mutation import fails_a_check, is_noticed
from suite.toolchains import program, run

pytestmark = pytest.mark.skipif(
    "avx2" not in builds.KERNELS, reason="needs fused and split kernels"
)

SUMS, BALLS = "kernels/vector_first_pass.h", "kernels/vector_balls.h"
TOTALS = "kernels/vector_totals.h"

# A bound has room to spare on most data, so these show only against the exact sums themselves.
OF_A_BOUND = {
    "roundings of low": (SUMS, "4 * U * (of->n + 2)", "0 * U * (of->n + 2)"),
    "their growth with the rows": (SUMS, "(of->n + 2)", "2"),
    "their growth with the vectors": (SUMS, "(vectors + 16)", "16"),
    "splits in a sum": (SUMS, "3 * SPLIT_ERROR *", "0 * SPLIT_ERROR *"),
    "tail of a short square": (BALLS, "a.has_tail ? rest + a.tail : rest", "rest"),
    "room for the high total": (TOTALS, "START 6", "START 0"),
    "least weight": (TOTALS, "LEAST_WEIGHT 0x1p-200", "LEAST_WEIGHT 0.0"),
    "least size": (SUMS, "LEAST_SIZE 0x1p-400", "LEAST_SIZE 0"),
    "largest size": (SUMS, " & (bits)(size <= SIZE_LIMIT)", ""),
    "a guess taken on trust": (SUMS, "(found[j] < size)", "(found[j] < infinity())"),
    "a guess that nearly held": (SUMS, "(found[j] < size)", "(found[j] < 64 * size)"),
    "weights unchecked": (
        SUMS,
        "weighted ? pooled(of, s->total[BALL_W].high) :",
        "weighted ? 0 * of->n :",
    ),
    "truths unchecked": (SUMS, "with_yy ? pooled(", "0 ? pooled("),
    "truths of a product unchecked": (SUMS, " | BALL_BIT(YD)", ""),
    "truths of wape unchecked": (SUMS, " | BALL_BIT(ABS_Y)", ""),
    "reference unchecked": (SUMS, "with_reference ? pooled(", "0 ? pooled("),
    "size of a product": (TOTALS, "[BALL_YD] = {OF_YY, OF_DD}", "[BALL_YD] = {OF_DD, OF_DD}"),
    "size of the reference": (TOTALS, "= {OF_W, OF_REFERENCE_DD}", "= {OF_W, OF_DD}"),
    "huber's limit rounded": (TOTALS, "(sign, d.tail, absolute", "(sign, 0 * d.tail, absolute"),
    "a maximum added up": (
        SUMS,
        "int k) {\n    if (k == BALL_MAX_DISTANCE)",
        "int k) {\n    if (0)",
    ),
    "sign of a tail kept": (TOTALS, "(vec)((bits)x.tail ^ flip)", "x.tail"),
    "a maximum of one lane": (SUMS, "of->one_cell ? most : x", "x"),
    "a refused lane added": (SUMS, "choose(taken, x, load(to + of->place))", "x"),
    "earlier blocks lost": (SUMS, "if (!all_are_first)", "if (0)"),
    "first radius of a sum": (BALLS, "a.radius + b.radius + 4", "b.radius + 4"),
    "second radius of a sum": (BALLS, "a.radius + b.radius + 4", "a.radius + 4"),
    "roundings of a sum": (BALLS, " + 4 * U * U * size", ""),
    "first radius of a product": (BALLS, "carried += a.radius * absolute(b.centre.head);", ""),
    "second radius of a product": (BALLS, "(absolute(a.centre.head) + a.radius)", "a.radius"),
    "product of the radii": (BALLS, "head) + a.radius) * b.radius", "head)) * b.radius"),
    "roundings of a product": (BALLS, "16 * U * U + ", ""),
    "split of a product": (BALLS, " + 2 * SPLIT_ERROR", ""),
    "roundings of a radius": (BALLS, "1 + 32 * U", "1"),
    "underflow": (BALLS, "broadcast(LEAST_RADIUS)", "broadcast(0)"),
    "radius of the residual": (BALLS, " + off.radius", ""),
    "narrower gap": (BALLS, "size - (vec)((bits)size - 1)", "(vec)((bits)size + 1) - size"),
}

OF_A_SCORE = {
    "no doubt from the radius": (BALLS, " + off.radius", ""),
    "tail of d lost": (TOTALS, "d = exact_difference(row.p, row.y)", "d = single(row.p - row.y)"),
    "a cell given up is scored": ("metrics/on_balls.c", "= sums->given_up", "= 0"),
}


@pytest.mark.parametrize("name", OF_A_BOUND)
def test_a_ball_that_is_too_small_is_noticed(name):
    assert fails_a_check("test_balls", 4000, mutant=OF_A_BOUND[name])


@pytest.mark.parametrize("name", OF_A_SCORE)
def test_the_suite_notices(name):
    assert is_noticed(*OF_A_SCORE[name], families=FOR_THE_FIRST_PASS)


def test_both_paths_agree_on_a_hundred_million_cells():
    command = program("plain", "compare_passes")
    with ThreadPoolExecutor(4) as pool:
        printed = pool.map(lambda seed: run(*command, 10**7, seed), range(2, 12))
    assert sum(int(line.split()[0]) for line in printed) >= 10**8
