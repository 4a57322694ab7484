"""Label noise detection with cleanlab."""

import time

import numpy as np

from harness import run_job


def flag_labels(labels, file):
    """Confident learning on out-of-fold probabilities from a tuned logistic regression."""
    from cleanlab.filter import find_label_issues
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import log_loss
    from sklearn.model_selection import KFold, cross_val_predict
    from sklearn.preprocessing import scale

    start = time.perf_counter()
    labels = np.unique(labels, return_inverse=True)[1]
    features = scale(np.fromfile(file, np.float32).reshape(len(labels), -1))
    folds = KFold(5, shuffle=True, random_state=0)
    # A process for each fold is several times faster than threads within each.
    candidates = [
        cross_val_predict(
            LogisticRegression(C=strength, max_iter=300), features, labels, cv=folds, method="predict_proba", n_jobs=-1
        )
        for strength in (3e-4, 1e-3, 3e-3)
    ]
    probabilities = min(candidates, key=lambda p: log_loss(labels, p))
    flagged = find_label_issues(labels, probabilities, n_jobs=1)
    return {"seconds": time.perf_counter() - start, "result": flagged.tolist()}


def flag_pairs(rows):
    """Confident learning on a logistic regression over the n-grams between the entities, with folds by entity pair."""
    from cleanlab.filter import find_label_issues
    from cleanlab.rank import get_label_quality_scores
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GroupKFold, cross_val_predict

    def mask_names(row):
        head, tail = row["h"]["pos"], row["t"]["pos"]
        first, second = sorted([head, tail])
        markers = ("HEAD", "TAIL") if head <= tail else ("TAIL", "HEAD")
        return f"{markers[0]} {row['text'][first[1] : second[0]]} {markers[1]}"

    start = time.perf_counter()
    labels = np.unique([row["relation"] for row in rows], return_inverse=True)[1]
    vectorizer = TfidfVectorizer(ngram_range=(1, 3), token_pattern=r"\S+", min_df=2)
    probabilities = cross_val_predict(
        LogisticRegression(C=3, max_iter=300),
        vectorizer.fit_transform(map(mask_names, rows)),
        labels,
        groups=["\n".join(sorted([row["h"]["name"], row["t"]["name"]])) for row in rows],
        cv=GroupKFold(5),
        method="predict_proba",
    )
    result = {
        "scores": get_label_quality_scores(labels, probabilities).tolist(),
        "flags": find_label_issues(labels, probabilities, n_jobs=1).tolist(),
    }
    return {"seconds": time.perf_counter() - start, "result": result}


run_job(globals())
