"""Writes the reference values of os-elm's SparseRidge: scikit-learn's weights and leave-one-out residuals."""

import json
from pathlib import Path

import numpy
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict

FIXTURE = Path(__file__).parents[2] / "packages/os-elm/test/fixtures/sparse-ridge.json"

random = numpy.random.default_rng(0)
# Multiples of 1/8 are exact in float32.
inputs = random.integers(1, 9, (36, 44)) / 8 * (random.random((36, 44)) < 0.25)
targets = numpy.eye(3)[random.integers(0, 3, len(inputs))]
model = Ridge(alpha=0.3, fit_intercept=False)
values = {
    "inputs": inputs,
    "targets": targets,
    "weights": model.fit(inputs, targets).coef_.T,
    "residuals": targets - cross_val_predict(model, inputs, targets, cv=LeaveOneOut()),
}
FIXTURE.write_text(json.dumps({name: array.tolist() for name, array in values.items()}, separators=(",", ":")))
