"""scikit-learn as commands that train on a table and write predictions, which the runner scores."""

import joblib
import pandas

from harness import run_job, time_call


def read_table(file, columns):
    """Returns the rows, and the inputs: the text column, or every column except the label."""
    rows = pandas.read_csv(file, keep_default_na=False)
    inputs = rows[columns["text"][0]] if "text" in columns else rows.drop(columns=columns["label"]).to_numpy(float)
    return rows, inputs


def create_vectorizer(texts):
    """TF-IDF of word 1-2-grams and character 2-5-grams; for Chinese, of character 1-3-grams."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_union

    if texts.str.contains("[\u4e00-\u9fff]").mean() > 0.5:
        return TfidfVectorizer(analyzer="char", ngram_range=(1, 3), sublinear_tf=True)
    return make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True, min_df=2),
    )


def fit_text_pipeline(texts, targets, is_multi_label):
    """N-grams and a LinearSVC. C and class_weight are tuned for macro-F1 by 3-fold cross-validation at tol=0.1."""
    from sklearn.model_selection import GridSearchCV
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    model, prefix = LinearSVC(dual=True, tol=0.1, random_state=0), ""
    if is_multi_label:
        model, prefix = OneVsRestClassifier(model), "estimator__"
    grid = {f"{prefix}C": [0.1, 0.3, 1, 3], f"{prefix}class_weight": [None, "balanced"]}
    vectorizer = create_vectorizer(texts)
    inputs = vectorizer.fit_transform(texts)
    search = GridSearchCV(model, grid, scoring="f1_macro", cv=3, n_jobs=-1, refit=False).fit(inputs, targets)
    model.set_params(**search.best_params_, **{f"{prefix}tol": LinearSVC().tol})
    return make_pipeline(vectorizer, model.fit(inputs, targets))


def create_numeric_steps(numeric_model):
    """Gradient-boosted trees for "trees"; otherwise an SVC tuned on a 3×3 grid."""
    if numeric_model == "trees":
        from sklearn.ensemble import HistGradientBoostingClassifier

        return [HistGradientBoostingClassifier(random_state=0)]
    from sklearn.model_selection import GridSearchCV
    from sklearn.svm import SVC

    return [GridSearchCV(SVC(), {"C": [1, 10, 100], "gamma": [0.003, 0.01, 0.03]}, n_jobs=-1)]


def train(table, model, columns, numeric_model="svc"):
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import LabelEncoder, MultiLabelBinarizer

    rows, inputs = read_table(table, columns)
    separator, labels = columns.get("multiLabel"), rows[columns["label"]].astype(str)
    label_encoder = MultiLabelBinarizer() if separator else LabelEncoder()
    targets = label_encoder.fit_transform(labels.str.split(separator) if separator else labels)
    if "text" in columns:
        pipeline = fit_text_pipeline(inputs, targets, bool(separator))
    else:
        pipeline = make_pipeline(*create_numeric_steps(numeric_model)).fit(inputs, targets)
    joblib.dump((pipeline, label_encoder), model)
    return {"rows": len(rows)}


def predict(table, model, columns, out):
    (pipeline, label_encoder), (rows, inputs) = joblib.load(model), read_table(table, columns)
    labels = label_encoder.inverse_transform(pipeline.predict(inputs))
    if separator := columns.get("multiLabel"):
        labels = [separator.join(row_labels) for row_labels in labels]
    rows.assign(predicted=labels).to_csv(out, index=False)
    return {"rows": len(rows)}


def simulate_reviews(texts, labels, test_texts, counts, seed):
    """Labels 10 random rows and then the 5 of smallest margin at a time. Returns the test predictions at each count."""
    import numpy
    from sklearn.svm import LinearSVC

    vectorizer, labels = create_vectorizer(pandas.Series(texts)), numpy.array(labels)
    inputs, test_inputs = vectorizer.fit_transform(texts), vectorizer.transform(test_texts)
    order, predictions = list(numpy.random.default_rng(seed).permutation(len(labels))), []
    labelled = order[:10]
    while len(set(labels[labelled])) < 2:
        labelled = order[: len(labelled) + 5]
    while len(predictions) < len(counts):
        model = LinearSVC(class_weight="balanced", tol=0.1, random_state=0).fit(inputs[labelled], labels[labelled])
        if len(labelled) >= counts[len(predictions)]:
            predictions.append(model.predict(test_inputs))
        scores = model.decision_function(inputs)
        margins = abs(scores) if scores.ndim == 1 else numpy.diff(numpy.sort(scores)[:, -2:])[:, 0]
        margins[labelled] = numpy.inf
        labelled += list(numpy.argsort(margins)[:5])
    return predictions


def rank_label_issues(texts, labels):
    """Row indices in cleanlab's order, worst label first, from 5-fold logistic regression on the n-grams."""
    import numpy
    from cleanlab.rank import get_label_quality_scores
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import KFold, cross_val_predict

    inputs = create_vectorizer(pandas.Series(texts)).fit_transform(texts)
    targets = numpy.unique(labels, return_inverse=True)[1]
    model, folds = LogisticRegression(C=10, tol=1e-3), KFold(5, shuffle=True, random_state=0)
    probabilities = cross_val_predict(model, inputs, targets, cv=folds, method="predict_proba")
    return numpy.argsort(get_label_quality_scores(targets, probabilities))


def measure_svm(train, test):
    """Times an SVC with default settings."""
    from sklearn.svm import SVC

    (rows, inputs), (test_rows, test_inputs) = (read_table(file, {"label": "class"}) for file in (train, test))
    run = time_call(lambda: SVC().fit(inputs, rows["class"]))
    model = run["result"]
    scores = {
        "trainingAccuracy": model.score(inputs, rows["class"]),
        "testAccuracy": model.score(test_inputs, test_rows["class"]),
    }
    return {**run, "result": scores}


if __name__ == "__main__":
    run_job(globals())
