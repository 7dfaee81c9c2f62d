import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rulescope

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def temporary_root(tmp_path_factory, monkeypatch):
    """Runs the built command, and asserts after every test that no temporary file is left."""
    directory = tmp_path_factory.mktemp("temporary")
    monkeypatch.setattr(tempfile, "tempdir", str(directory))
    monkeypatch.setenv("RULESCOPE_COMMAND", str(ROOT / "dist/cli.cjs"))
    yield directory
    rulescope.set_command()
    assert list(directory.iterdir()) == []


@pytest.fixture
def iris_path():
    return ROOT / "examples/iris.csv"


@pytest.fixture
def baskets():
    """Seeded baskets of awkward labels. Some are empty."""
    labels = ["=1+1", "007", "7", "jam, apricot", 'the "best"', "crème", "-x", "<b>$(id)</b>", "NA"]
    is_present = np.random.default_rng(1).random((120, len(labels))) < 0.3
    is_present[:, 1] |= is_present[:, 0]
    is_present[[0, 50, -1]] = False
    return [[label for label, flag in zip(labels, row, strict=True) if flag] for row in is_present]


@pytest.fixture
def customers():
    """A table of many dtypes with a shuffled index, in which `churned` is whether `plan` is "007"."""
    random, row_count = np.random.default_rng(2), 120
    plans = random.choice(["007", "7", "NA"], row_count)
    columns = {
        "id": [f"{number:04}" for number in range(row_count)],
        "plan": pd.Categorical(plans),
        "seats": pd.array(random.choice([1, 2, None], row_count), dtype="Int16"),
        "is_trial": pd.array(random.choice([True, False, None], row_count), dtype="boolean"),
        "joined": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 300, row_count), unit="D"),
        "churned": plans == "007",
    }
    return pd.DataFrame(columns, index=pd.Index(random.permutation(row_count) // 2, name="key"))
