"""Time a one-hot frame to a frame of rules: python-frames.py FILE MIN_COUNT MIN_CONFIDENCE TIMEOUT

Rulescope and mlxtend get the same frame, which is sparse if it is large. mlxtend's time is that of its fastest
algorithm for itemsets, plus `association_rules`. It is stopped after TIMEOUT seconds, and then has no `rules`.
Prints one JSON line.
"""
import json
import os
import resource
import signal
import statistics
import sys
import time
import warnings

import pandas as pd
from mlxtend.frequent_patterns import apriori, association_rules, fpgrowth, hmine
from mlxtend.preprocessing import TransactionEncoder

import rulescope

MAX_DENSE_CELLS = 200_000_000
MAX_PEER_BYTES = 12 * 2**30
MAX_RUN_COUNT, MAX_TOTAL_SECONDS = 5, 2

path, min_count, min_confidence, timeout = sys.argv[1], int(sys.argv[2]), float(sys.argv[3]), float(sys.argv[4])
warnings.simplefilter("ignore")
with open(path) as lines:
    baskets = [line.split() for line in lines if line.strip()]
encoder = TransactionEncoder().fit(baskets)
matrix = encoder.transform(baskets, sparse=True)
if matrix.shape[0] * matrix.shape[1] > MAX_DENSE_CELLS:
    frame = pd.DataFrame.sparse.from_spmatrix(matrix, columns=encoder.columns_)
else:
    frame = pd.DataFrame(matrix.toarray(), columns=encoder.columns_)


def raise_timeout(*_):
    raise TimeoutError


def time_call(function, timeout_seconds):
    """Returns the median seconds and the result of `function`, or `timeout_seconds` and None."""
    times = []
    signal.signal(signal.SIGALRM, raise_timeout)
    signal.setitimer(signal.ITIMER_REAL, timeout_seconds)
    try:
        while len(times) < MAX_RUN_COUNT and sum(times) < MAX_TOTAL_SECONDS:
            result = None  # freeing the previous result is not timed
            start = time.perf_counter()
            result = function()
            times.append(time.perf_counter() - start)
            signal.setitimer(signal.ITIMER_REAL, 0)
    except TimeoutError:
        return timeout_seconds, None
    return statistics.median(times), result


def find_itemsets(algorithm):
    # The margins, here and below, keep floating-point error from excluding what is exactly on a threshold.
    min_support = (min_count - 0.5) / len(frame)
    try:
        return algorithm(frame, min_support, use_colnames=True)
    except (MemoryError, ValueError):  # SciPy raises ValueError when apriori overflows a sparse index
        if algorithm is not apriori:
            raise
    return apriori(frame, min_support, use_colnames=True, low_memory=True)


def find_rules(itemsets):
    """mlxtend cannot limit the length of a consequent, so the longer ones are removed afterwards."""
    measures = ["support", "confidence", "lift"]
    rules = association_rules(itemsets, min_threshold=min_confidence - 1e-12, return_metrics=measures)
    return rules[rules["consequents"].map(len) == 1]


seconds, rules = time_call(lambda: rulescope.mine(frame, min_count=min_count, min_confidence=min_confidence), 60)
ours = {"seconds": seconds, "rules": len(rules)}
del rules

resource.setrlimit(resource.RLIMIT_DATA, (MAX_PEER_BYTES, MAX_PEER_BYTES))
peer, best_itemsets = {"itemsetSeconds": timeout, "seconds": timeout}, None
for algorithm in (fpgrowth, apriori, hmine):
    try:
        # An algorithm matters only if it is faster than the best so far. Short runs get time for repeats.
        seconds, itemsets = time_call(lambda: find_itemsets(algorithm), max(peer["itemsetSeconds"], 1))
    except MemoryError:
        signal.setitimer(signal.ITIMER_REAL, 0)
        continue
    if itemsets is not None and seconds < peer["itemsetSeconds"]:
        peer |= {"algorithm": algorithm.__name__, "itemsetSeconds": seconds, "itemsets": len(itemsets)}
        best_itemsets = itemsets
if best_itemsets is not None:
    seconds, rules = time_call(lambda: find_rules(best_itemsets), timeout - peer["itemsetSeconds"])
    peer |= {"seconds": peer["itemsetSeconds"] + seconds} | ({} if rules is None else {"rules": len(rules)})
print(json.dumps({"rulescope": ours, "mlxtend": peer}), flush=True)
os._exit(0)
