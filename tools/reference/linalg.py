"""Writes numpy's results for the tests of linalg-core. Run: python tools/reference/linalg.py"""

import json
from pathlib import Path

import numpy as np

FIXTURE = Path(__file__).resolve().parents[2] / "packages/linalg-core/test/fixtures/numpy.json"
random = np.random.default_rng(0)


def sample_integers(*shape):
    """Small integers, so that float32 and float64 hold the same input."""
    return random.integers(-9, 10, shape)


def create_cholesky_case(size):
    root, x, b = sample_integers(size + 4, size), sample_integers(size), sample_integers(size, 2)
    a = root.T @ root
    updated = a + np.outer(x, x)
    return {
        "a": a,
        "b": b,
        "x": x,
        "removed": root[0],
        "upper": np.linalg.cholesky(a).T,
        "solution": np.linalg.solve(a, b),
        "updated": np.linalg.cholesky(updated).T,
        "gain": np.linalg.solve(updated, x),
        "downdated": np.linalg.cholesky(a - np.outer(root[0], root[0])).T,
    }


def create_least_squares_case(name, a):
    b = sample_integers(len(a), 2)
    solution, _, rank, _ = np.linalg.lstsq(a, b, rcond=1e-12)
    return {
        "name": name,
        "a": a,
        "b": b,
        "rank": rank,
        "solution": solution,
        "inverse": np.linalg.pinv(a, rcond=1e-12),
    }


def create_eigen_case(name, a):
    return {"name": name, "a": a, "values": np.linalg.eigvalsh(a)[::-1]}


def create_svd_case(name, a, rank):
    left, values, right = np.linalg.svd(a, full_matrices=False)
    return {
        "name": name,
        "a": a,
        "left": left[:, :rank],
        "values": values[:rank],
        "right": right[:rank].T,
    }


def to_json_value(array):
    """An array as nested lists, with floats rounded to 14 significant digits."""
    if array.ndim > 0:
        return [to_json_value(element) for element in array]
    return float(f"{array:.14g}") if array.dtype.kind == "f" else int(array)


square = sample_integers(20, 20)
wilkinson = np.diag(abs(np.arange(-10, 11))) + np.eye(21, k=1, dtype=int) + np.eye(21, k=-1, dtype=int)
decaying = (sample_integers(40, 4) * [8, 4, 2, 1]) @ sample_integers(4, 25) + sample_integers(40, 25)
sparse = sample_integers(24, 36) * (random.random((24, 36)) < 0.15) * np.ceil(200 * 0.7 ** np.arange(36))

cases = {
    "numpy": np.__version__,
    "cholesky": [create_cholesky_case(size) for size in (1, 5, 14, 27)],
    "leastSquares": [
        create_least_squares_case("tall", sample_integers(17, 6)),
        create_least_squares_case("wide", sample_integers(5, 11)),
        create_least_squares_case("square", sample_integers(9, 9)),
        create_least_squares_case("one column", sample_integers(4, 1)),
        create_least_squares_case("tall, rank 3", sample_integers(12, 3) @ sample_integers(3, 7)),
        create_least_squares_case("wide, rank 2", sample_integers(5, 2) @ sample_integers(2, 9)),
        create_least_squares_case("zero", np.zeros((3, 2), dtype=int)),
    ],
    "eigen": [
        create_eigen_case("indefinite", square + square.T),
        create_eigen_case("close pairs", wilkinson),
        create_eigen_case("repeated", np.ones((9, 9), dtype=int) + 2 * np.eye(9, dtype=int)),
        create_eigen_case("diagonal", np.diag([3, -1, 0, 7])),
    ],
    "svd": [
        create_svd_case("low rank with noise", decaying, 4),
        create_svd_case("wide and sparse", sparse.astype(int), 3),
    ],
}
FIXTURE.write_text(json.dumps(cases, default=to_json_value, separators=(",", ":")) + "\n")
