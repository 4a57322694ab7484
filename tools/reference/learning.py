"""Writes scikit-learn's values for the tests of metrics and os-elm. Run it from the repository root."""

import json

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.metrics import accuracy_score, f1_score, precision_recall_fscore_support
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import LeaveOneOut, cross_val_predict

random = np.random.default_rng(0)


def write_json(path, value):
    with open(path, "w") as file:
        json.dump(value, file, default=np.ndarray.tolist)


def compute_scores(truth, predicted):
    names = np.array(list("abcde"))
    precision, recall, f1, support = precision_recall_fscore_support(truth, predicted, zero_division=0)
    return {
        "truth": [names[row] for row in truth],
        "predicted": [names[row] for row in predicted],
        "accuracy": accuracy_score(truth, predicted),
        "microF1": f1_score(truth, predicted, average="micro"),
        "macroF1": f1_score(truth, predicted, average="macro"),
        "labels": [
            {"label": name, "support": int(n), "precision": p, "recall": r, "f1": f}
            for name, n, p, r, f in zip(names, support, precision, recall, f1)
        ],
    }


classes = np.eye(5, dtype=bool)
truth = random.integers(0, 4, 60)
predictions = np.where(random.random(60) < 0.6, truth, random.integers(0, 5, 60))
label_sets = random.random((60, 5)) < 0.3
write_json(
    "packages/metrics/test/fixtures/sklearn.json",
    [
        compute_scores(classes[truth], classes[predictions]),
        compute_scores(label_sets, label_sets ^ (random.random((60, 5)) < 0.2)),
    ],
)


def create_ridge_case(row_count, node_count):
    inputs, centers = random.normal(size=(row_count, 3)).round(3), random.normal(size=(node_count, 3)).round(3)
    targets, weights = random.normal(size=(row_count, 2)).round(3), random.uniform(0.5, 3, row_count).round(3)
    hidden, model = rbf_kernel(inputs, centers, gamma=0.4), Ridge(0.05, fit_intercept=False)
    return {
        "inputs": inputs,
        "centres": centers,
        "targets": targets,
        "weights": weights,
        "beta": model.fit(hidden, targets - targets.mean(0), weights).coef_.T,
        "leftOut": cross_val_predict(model, hidden, targets, cv=LeaveOneOut(), params={"sample_weight": weights}),
    }


write_json("packages/os-elm/test/fixtures/sklearn.json", [create_ridge_case(30, 8), create_ridge_case(10, 16)])
