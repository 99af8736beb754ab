"""What the machine itself can do, as yardsticks for the kernels."""

import numpy as np
from scipy.linalg.lapack import dpotrf

from rebandit._utils.parallel import parallel_map
from rebandit.kernels.lanes import WIDTH, load, new_table, store
from rebandit.kernels.loop import standalone
from rebandit.kernels.matrices import load_quad, quad_minus, store_quad
from rebandit.kernels.normals import standard_normal

from .workloads import Job

_STEPS = 20_000_000
_FLOPS_A_STEP = 12 * WIDTH * 2


@standalone
def _multiply_and_add(table: np.ndarray, steps: int) -> None:
    one, two, three = load_quad(table, 0), load_quad(table, 4), load_quad(table, 8)
    factor = load(table, 12)
    for _ in range(steps):
        one, two = quad_minus(one, one, factor), quad_minus(two, two, factor)
        three = quad_minus(three, three, factor)
    store_quad(table, 0, one)
    store_quad(table, 4, two)
    store_quad(table, 8, three)
    store(table, 12, factor)


@standalone
def _draw_normals(rng: np.random.Generator, values: np.ndarray, times: int) -> None:
    for _ in range(times):
        for index in range(len(values)):
            values[index] = standard_normal(rng)


@standalone
def _draw_stock_normals(rng: np.random.Generator, values: np.ndarray, times: int) -> None:
    for _ in range(times):
        for index in range(len(values)):
            values[index] = rng.standard_normal()


def peak_flops(threads: int = 1) -> Job:
    """Twelve independent chains of fused multiply-adds in registers, on each thread."""

    def work(_: int) -> None:
        _multiply_and_add(new_table(13), _STEPS)

    return lambda: parallel_map(work, range(threads), threads), threads * _STEPS * _FLOPS_A_STEP


def normal_draws(count: int, stock: bool = False) -> Job:
    """`count` draws as one item, made as BRED's jitter makes them or by numba's `stock` method."""
    times, draw = 500_000, _draw_stock_normals if stock else _draw_normals
    return lambda: draw(np.random.default_rng(0), np.zeros(count), times), times


def cholesky_factorisations(count: int, size: int) -> Job:
    """`count` LAPACK factorisations, as one item."""
    rows = np.random.default_rng(0).standard_normal((count, 2 * size, size))
    matrices = [np.asfortranarray(each.T @ each) for each in rows]
    times = 20
    return lambda: [dpotrf(each, lower=1, clean=0) for each in matrices * times], times
