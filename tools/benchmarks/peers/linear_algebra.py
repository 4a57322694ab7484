"""numpy, with scipy for the Cholesky solve and scikit-learn for the randomized SVD."""

import numpy as np

from harness import measure_best_thread_count, run_job, time_repeatedly


def time_operation(operation, file, row_count, column_count, rank=None):
    a = np.fromfile(file).reshape(row_count, column_count)
    if operation == "cholesky":
        from scipy.linalg import cho_factor, cho_solve

        call = lambda: cho_solve(cho_factor(a), np.ones(row_count))
    elif operation == "svd":
        from sklearn.utils.extmath import randomized_svd

        call = lambda: randomized_svd(a, rank, n_iter=4, random_state=0)[1]
    else:
        a = a.astype(np.float32 if operation == "product32" else float)
        call = lambda: (a @ a)[0]
    return measure_best_thread_count(lambda: time_repeatedly(call))


run_job(globals())
