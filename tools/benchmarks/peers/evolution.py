"""Differential evolution in scipy and pygmo."""

import time

import numpy as np
import pygmo
from scipy.optimize import differential_evolution

from harness import run_job


def create_base_function(name, dimension):
    """The function of src/evolution/problems.ts, for one point or for one point per row."""
    ellipsoid_weights = np.logspace(0, 6, dimension)
    cigar_weights = np.r_[1, np.full(dimension - 1, 1e6)]
    griewank_scales = 6 / np.sqrt(np.arange(1, dimension + 1))

    def rosenbrock(z):
        z = 0.02048 * z + 1
        head = z[..., :-1]
        return (100 * (z[..., 1:] - head * head) ** 2 + (head - 1) ** 2).sum(-1)

    def rastrigin(z):
        z = 0.0512 * z
        return (z * z + 10 - 10 * np.cos(2 * np.pi * z)).sum(-1)

    def ackley(z):
        z = 0.32 * z
        radius = np.sqrt((z * z).sum(-1) / dimension)
        mean_cosine = np.cos(2 * np.pi * z).sum(-1) / dimension
        return 20 + np.e - 20 * np.exp(-0.2 * radius) - np.exp(mean_cosine)

    return {
        "ellipsoid": lambda z: (z * z) @ ellipsoid_weights,
        "cigar": lambda z: (z * z) @ cigar_weights,
        "rosenbrock": rosenbrock,
        "rastrigin": rastrigin,
        "ackley": ackley,
        "griewank": lambda z: 1 + 36 / 4000 * (z * z).sum(-1) - np.cos(z * griewank_scales).prod(-1),
    }[name]


# pygmo copies its problem object, so the best value and its time are stored at module level.
best = {}


def record_value(value):
    if value < best["value"] and best["value"] > best["tolerance"]:
        best.update(value=value, time=time.perf_counter())


class Problem:
    """A shifted, rotated function, with pygmo's problem interface."""

    def __init__(self, description, bound):
        self.shift = np.array(description["shift"])
        self.rotation = np.array(description["rotation"]).T if "rotation" in description else None
        self.base = create_base_function(description["name"], len(self.shift))
        self.bound = bound

    def __call__(self, x):
        z = x - self.shift
        return self.base(z if self.rotation is None else z @ self.rotation)

    def fitness(self, x):
        value = self(x)
        record_value(value)
        return (value,)

    def evaluate_columns(self, columns):
        values = self(columns.T)
        record_value(values.min())
        return values

    def get_bounds(self):
        return [-self.bound] * len(self.shift), [self.bound] * len(self.shift)


def run_scipy(problem, budget, seed, population_size, **settings):
    lower, upper = problem.get_bounds()
    generator = np.random.default_rng(seed)
    result = differential_evolution(
        problem.evaluate_columns,
        list(zip(lower, upper)),
        init=generator.uniform(lower, upper, (population_size, len(lower))),
        maxiter=budget // population_size - 1,
        tol=0,
        polish=False,
        vectorized=True,
        updating="deferred",
        rng=generator,
        **settings,
    )
    return result.x, result.fun


def create_pygmo_runner(algorithm):
    def run(problem, budget, seed, population_size, **settings):
        solver = algorithm(gen=budget // population_size - 1, ftol=0, xtol=0, seed=seed, **settings)
        population = pygmo.algorithm(solver).evolve(pygmo.population(problem, population_size, seed=seed))
        return population.champion_x, population.champion_f[0]

    return run


RUNNERS = {"scipy": run_scipy, "sade": create_pygmo_runner(pygmo.sade), "de1220": create_pygmo_runner(pygmo.de1220)}


def solve_problems(solver, settings, problems, bound, tolerance):
    def solve_problem(description):
        problem = Problem(description, bound)
        best.update(value=np.inf, tolerance=tolerance)
        start = time.perf_counter()
        x, value = RUNNERS[solver](problem, description["evaluations"], description["seed"], **settings)
        return {"x": x, "value": value, "seconds": time.perf_counter() - start, "secondsToBest": best["time"] - start}

    return [solve_problem(description) for description in problems]


run_job(globals())
