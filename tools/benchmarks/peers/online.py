"""Online sequential ELMs. Each updates its output weights after every block."""

import numpy as np
from scipy.linalg import blas, lapack
from scipy.special import expit

from harness import (
    measure_best_thread_count,
    measure_median,
    run_job,
    time_call,
    time_repeatedly,
)

RIDGE = 0.1


def read_table(file):
    cells = np.loadtxt(file, str, delimiter=",", skiprows=1)
    return cells[:, :-1].astype(float), np.unique(cells[:, -1], return_inverse=True)[1]


def encode_signed_targets(labels):
    return np.where(labels[:, None] == np.unique(labels), 1.0, -1.0)


def compute_accuracy(predict, test):
    x, y = read_table(test)
    return float(np.mean(predict(x) == y))


def learn_with_blas(train, test, node_count, initial_row_count, block_size, lazy=False):
    """Recursive least squares on P = inv(gram), or a Cholesky solve of the normal equations, whichever is faster."""
    x, y = read_table(train)
    targets, random = encode_signed_targets(y), np.random.default_rng(0)
    weights, biases = np.asfortranarray(random.normal(0, 0.1, (node_count, x.shape[1]))), random.normal(size=node_count)
    compute_hidden = lambda rows: expit(rows @ weights.T + biases)
    initial_hidden = compute_hidden(x[:initial_row_count])
    initial_gram, initial_cross = (
        initial_hidden.T @ initial_hidden + RIDGE * np.eye(node_count),
        initial_hidden.T @ targets[:initial_row_count],
    )
    blocks = [slice(offset, offset + block_size) for offset in range(initial_row_count, len(x), block_size)]

    def update_by_rows(p, beta):
        for row in range(initial_row_count, len(x)):
            h = expit(blas.dgemv(1.0, weights, x[row], 1.0, biases))
            gain = blas.dsymv(1.0, p, h)
            scale = 1 / (1 + blas.ddot(h, gain))
            blas.dsyr(-scale, gain, a=p, overwrite_a=1)
            error = blas.dgemv(-1.0, beta, h, 1.0, targets[row], trans=1)
            blas.dger(scale, gain, error, a=beta, overwrite_a=1)
        return beta

    def update_by_woodbury(p, beta):
        for block in blocks:
            h = compute_hidden(x[block])
            hp = h @ p
            gains = lapack.dposv(hp @ h.T + np.eye(len(h)), hp)[1]
            blas.dgemm(-1.0, hp.T, gains, 1.0, p, overwrite_c=1)
            beta += gains.T @ (targets[block] - h @ beta)
        return beta

    def update_by_normal_equations(*_):
        gram, cross = np.array(initial_gram, order="F"), initial_cross.copy()
        for block in blocks:
            h = compute_hidden(x[block])
            blas.dsyrk(1.0, h.T, 1.0, gram, overwrite_c=1)
            cross += h.T @ targets[block]
            beta = lapack.dposv(gram, cross)[1]
        return beta

    def measure(method):
        p = np.asfortranarray(np.linalg.inv(initial_gram))
        beta = np.asfortranarray(p @ initial_cross)
        return time_call(lambda: method(p, beta))

    methods = (
        [update_by_rows]
        if block_size == 1
        else [update_by_woodbury, update_by_normal_equations]
        if block_size < node_count
        else [update_by_normal_equations]
    )
    runs = [measure_best_thread_count(lambda: measure_median(lambda: measure(method))) for method in methods]
    best = min(runs, key=lambda run: run["seconds"])
    score = compute_accuracy(lambda rows: (compute_hidden(rows) @ best["result"]).argmax(1), test)
    return {"seconds": best["seconds"] / (len(x) - initial_row_count), "result": score}


def learn_with_library(create_model, train, test, initial_row_count, block_size):
    x, y = read_table(train)

    def measure():
        model = create_model(x[:initial_row_count], y[:initial_row_count])
        blocks = [slice(offset, offset + block_size) for offset in range(initial_row_count, len(x), block_size)]
        return time_call(lambda: [model.partial_fit(x[block], y[block]) for block in blocks] and model)

    run = measure_best_thread_count(lambda: measure_median(measure))
    return {
        "seconds": run["seconds"] / (len(x) - initial_row_count),
        "result": compute_accuracy(run["result"].predict, test),
    }


def learn_with_pyoselm(node_count, **task):
    from pyoselm import OSELMClassifier

    return learn_with_library(
        lambda x, y: OSELMClassifier(n_hidden=node_count, activation_func="sigmoid", random_state=0).fit(x, y), **task
    )


def learn_with_skelm(node_count, **task):
    from skelm import ELMClassifier

    def create_model(x, y):
        return ELMClassifier(np.unique(y), alpha=RIDGE, n_neurons=node_count, ufunc="sigm", random_state=0).partial_fit(
            x, y
        )

    return learn_with_library(create_model, **task)


def evolve_layer(x, targets, node_count, random):
    """The paper's search, with a population of 20 and 50 generations."""
    size, squares = node_count * x.shape[1], (x**2).sum(1)[:, None]
    mean_squared_distance = (x.var(0) + (x.mean(0) - 0.25) ** 2 + 1 / 48).sum()
    low = np.r_[np.zeros(size), np.full(node_count, 0.5 * mean_squared_distance)]
    high = np.r_[np.ones(size), np.full(node_count, 2 * mean_squared_distance)]

    def compute_hidden(member, rows, norms):
        centers = member[:size].reshape(node_count, -1)
        sums = rows @ centers.T
        sums *= 2
        sums -= norms
        sums -= np.einsum("ij,ij->i", centers, centers)
        sums /= member[size:]
        return np.exp(sums, out=sums)

    def solve(h, target_rows):
        gram = blas.dsyrk(1.0, h.T)
        gram[np.diag_indices(node_count)] += 1e-6
        return lapack.dposv(gram, h.T @ target_rows, overwrite_a=1)[1]

    def compute_rmse(member):
        h = compute_hidden(member, x, squares)
        return np.sqrt(np.mean((h @ solve(h, targets) - targets) ** 2))

    population = low + random.random((20, len(low))) * np.r_[np.full(size, 0.5), (high - low)[size:]]
    errors = np.array([compute_rmse(member) for member in population])
    history = []
    for generation in range(50):
        success_rates = np.ones(4)
        if generation >= 20:
            success_counts, trial_counts = np.sum(history[-20:], axis=0)
            success_rates = success_counts / np.maximum(trial_counts, 1) + 0.01
        history.append(np.zeros((2, 4)))
        parents, best = population.copy(), errors.argmin()
        for i, parent in enumerate(parents):
            strategy = random.choice(np.flatnonzero(success_rates == success_rates.max()))
            a, b, c, d, e = (parents[j + (j >= i)] for j in random.choice(19, 5, replace=False))
            f = random.normal(0.5, 0.3)
            if strategy == 0:
                trial = a + f * (b - c)
            elif strategy == 1:
                trial = parent + f * (parents[best] - parent + a - b + c - d)
            elif strategy == 2:
                trial = a + f * (b - c + d - e)
            else:
                trial = parent + random.random() * (a - parent) + f * (b - c)
            if strategy < 3:
                trial = np.where(random.random(len(parent), np.float32) < random.normal(0.5, 0.1), trial, parent)
            clipped = np.clip(trial, low, high)
            clipped_indices = np.flatnonzero(clipped != trial)
            clipped[clipped_indices] = (clipped[clipped_indices] + parent[clipped_indices]) / 2
            error = compute_rmse(clipped)
            history[-1][:, strategy] += (error <= errors[i], 1)
            if error <= errors[i]:
                population[i], errors[i] = clipped, error
    best_member = population[errors.argmin()]
    return (lambda rows: compute_hidden(best_member, rows, (rows**2).sum(1)[:, None])), solve


def train_paper_recipe(train, test, node_count, initial_row_count, block_size):
    """Learns all rows after the initial ones in a single block, so block_size is unused."""
    x, y = read_table(train)
    targets = encode_signed_targets(y)

    def fit():
        compute_hidden, solve = evolve_layer(
            x[:initial_row_count], targets[:initial_row_count], node_count, np.random.default_rng(0)
        )
        return compute_hidden, solve(compute_hidden(x), targets)

    run = measure_best_thread_count(lambda: time_repeatedly(fit))
    compute_hidden, beta = run["result"]
    return {**run, "result": compute_accuracy(lambda rows: (compute_hidden(rows) @ beta).argmax(1), test)}


run_job(globals())
