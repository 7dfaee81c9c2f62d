"""Time one call of the client, from a pandas frame to its result: python-features.py JOB_JSON

The job has `command`, `options`, and optionally the paths `data`, `rules` and `output`. Prints the seconds.
"""
import json
import re
import sys
import time
import warnings

import pandas as pd

import rulescope

warnings.simplefilter("ignore")
job = json.loads(sys.argv[1])
options = {re.sub("([A-Z])", r"_\1", name).lower(): value for name, value in job["options"].items()}
data = pd.read_csv(job["data"]) if "data" in job else None
if job["command"] == "select":
    function, arguments = rulescope.save_rules, (rulescope.select(job["rules"]), job["output"])
elif "rules" in job:
    function, arguments = getattr(rulescope.load_model(job["rules"]), job["command"]), (data,)
else:
    function, arguments = getattr(rulescope, job["command"]), (data,)
start = time.perf_counter()
function(*arguments, **options)
print(time.perf_counter() - start)
