"""Usage: python fit-ease.py FILE [RIDGE...]

Fits EASE (Steck 2019) on the baskets of FILE, for timing. With several ridges, the hit rate on a fifth of the baskets
chooses one, as `rulescope fit` validates its own model. Prints the ridge.
"""
import sys
from collections import Counter

import numpy as np
from scipy.sparse import csr_matrix

MAX_QUERY_COUNT = 5000
MAX_ITEM_COUNT = 4000

baskets = [line.split() for line in open(sys.argv[1])]
item_counts = Counter(item for basket in baskets for item in basket)
item_indexes = {item: index for index, (item, _) in enumerate(item_counts.most_common(MAX_ITEM_COUNT))}
cells = [(row, item_indexes[item]) for row, basket in enumerate(baskets) for item in basket if item in item_indexes]
matrix = csr_matrix((np.ones(len(cells)), tuple(zip(*cells))), shape=(len(baskets), len(item_indexes)))


def compute_weights(gram: np.ndarray, ridge: float) -> np.ndarray:
    inverse = np.linalg.inv(gram + ridge * np.eye(len(gram)))
    return -inverse / np.diag(inverse)


def choose_ridge(ridges: list[float]) -> float:
    is_held_out = np.arange(len(baskets)) % 5 == 0
    training = matrix[~is_held_out]
    gram = (training.T @ training).toarray()
    queries = matrix[is_held_out & (matrix.getnnz(axis=1) > 1)][:MAX_QUERY_COUNT]
    positions = np.random.default_rng(1).integers(queries.indptr[:-1], queries.indptr[1:])
    hidden = queries.indices[positions]
    queries.data[positions] = 0
    queries.eliminate_zeros()

    def compute_hit_rate(ridge: float) -> float:
        scores = queries @ compute_weights(gram, ridge)
        scores[queries.nonzero()] = -np.inf
        return (np.argpartition(-scores, 5)[:, :5] == hidden[:, None]).any(axis=1).mean()

    return max(ridges, key=compute_hit_rate)


ridges = [float(text) for text in sys.argv[2:]]
ridge = choose_ridge(ridges) if len(ridges) > 1 else ridges[0]
compute_weights((matrix.T @ matrix).toarray(), ridge)
print(ridge)
