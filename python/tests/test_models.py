import pickle

import pandas as pd
import polars as pl
import pytest

import rulescope

TARGETS = {
    "bool": lambda flags: flags,
    "Int8": lambda flags: flags.astype("Int8"),
    "strings": lambda flags: flags.map({True: "007", False: "=1+1"}),
    "ordered": lambda flags: flags.map({True: 10, False: 2}).astype(pd.CategoricalDtype([10, 5, 2], ordered=True)),
    "dates": lambda flags: pd.to_datetime(flags.map({True: "2024-01-01", False: "2024-02-01"})),
}


@pytest.mark.parametrize("convert", TARGETS.values(), ids=TARGETS)
def test_predictions_keep_the_index_and_the_dtype_after_saving(customers, convert, tmp_path):
    customers["churned"] = convert(customers["churned"])
    rulescope.fit(customers, target="churned", no_validate=True).save(tmp_path / "model.jsonl")
    predictions = rulescope.load_model(tmp_path / "model.jsonl").predict(customers.drop(columns="churned"))
    pd.testing.assert_series_equal(predictions["prediction"], customers["churned"], check_names=False)


def test_kept_columns_keep_their_dtypes(customers, tmp_path):
    names = ["id", "plan", "seats", "is_trial", "joined"]
    model = pickle.loads(pickle.dumps(rulescope.fit(customers, target="churned", output=tmp_path / "model.html")))
    assert (tmp_path / "model.html").exists()
    pd.testing.assert_frame_equal(model.predict(customers, keep=names)[names], customers[names])
    assert model.evaluate(customers)["accuracy"]["value"] == 1


def test_a_row_of_missing_values_gets_its_prediction(customers):
    model = rulescope.fit(customers, target="churned", no_validate=True)
    rows = pd.DataFrame({"plan": [None, "007", None, "7", None]}, index=list("edcba"))
    predictions = model.predict(rows)
    assert list(predictions.index) == list("edcba")
    assert list(predictions["prediction"][["d", "b"]]) == [True, False]


def test_filtered_rows_keep_their_index(customers):
    model = rulescope.fit(customers, target="churned", no_validate=True)
    predictions = model.predict(customers, filter="joined>=2024-07-01", keep="id")
    expected = customers[customers["joined"] >= "2024-07-01"]
    pd.testing.assert_series_equal(predictions["id"], expected["id"])
    assert predictions["prediction"].equals(expected["churned"])


def test_polars_gives_polars(customers):
    frame = pl.from_pandas(customers).with_columns(
        pl.col("churned").cast(pl.String).cast(pl.Enum(["true", "false"])), pl.col("joined").dt.date()
    )
    model = rulescope.fit(frame, target="churned")
    predictions = model.predict(frame, keep=["joined", "plan"])
    assert isinstance(model.rules, pl.DataFrame)
    assert predictions["prediction"].equals(frame["churned"], check_dtypes=True)
    assert predictions["joined", "plan"].equals(frame["joined", "plan"])


def test_a_numeric_target_gives_floats(iris_path):
    iris = pd.read_csv(iris_path).assign(petal_length=lambda frame: (10 * frame["petal_length"]).astype(int))
    predictions = rulescope.fit(iris, target="petal_length", no_validate=True).predict(iris)["prediction"]
    assert predictions.dtype == float
    assert predictions.corr(iris["petal_length"]) > 0.95


def test_suggestions_keep_the_index_or_the_ids(baskets):
    model = rulescope.fit(baskets)
    one_hot = pd.DataFrame({"=1+1": [True, False], "crème": [False, True]}, index=["b", "a"])
    suggestions = model.predict(one_hot, top=2)
    assert list(suggestions.index) == ["b", "b", "a", "a"]
    assert suggestions["item"].iloc[0] == "007"
    lines = pd.DataFrame({"order": [5, 3, 5], "product": ["=1+1", "crème", "-x"]})
    suggestions = model.predict(lines, id="order", item="product", top=1)
    assert (list(suggestions["order"]), suggestions["order"].dtype) == ([5, 3], lines["order"].dtype)


def test_load_model_rejects_plain_rules(baskets, tmp_path):
    rulescope.save_rules(rulescope.mine(baskets), tmp_path / "rules.csv")
    with pytest.raises(rulescope.InputError, match="no model"):
        rulescope.load_model(tmp_path / "rules.csv")


def test_a_study_has_frames_and_writes_its_report(customers, tmp_path):
    study = pickle.loads(pickle.dumps(rulescope.analyze(customers, target="churned")))
    best = study.summary.iloc[0]
    assert best["na"] == best["nab"] == (customers["churned"] == (best["consequent"] == ["churned=true"])).sum()
    assert best["confidenceLow"] < best["expectedConfidence"] < best["confidenceHigh"]
    study.save(tmp_path / "report.html")
    assert (tmp_path / "report.html").read_text().lower().startswith("<!doctype html>")
    with pytest.raises(rulescope.UsageError, match=r"\.html"):
        study.save(tmp_path / "rules.csv")


def test_a_study_of_a_path_has_the_measures(iris_path):
    study = rulescope.analyze(iris_path, target="class")
    assert study.correlation.set_index("measure").loc["lift", "lift"] == 1
    assert study.recommended_measure == study.validation["measure"][0]
    assert study.recommended_measure in list(study.shortlist["measure"])


@pytest.mark.parametrize("create_result", [rulescope.analyze, rulescope.fit])
def test_notebook_html_escapes_labels(customers, create_result):
    frame = customers.rename(columns={"plan": "<script>", "churned": "<img>", "id": "<iframe>"})
    markup = create_result(frame, target="<img>")._repr_html_()
    assert "&lt;script&gt;" in markup
    assert not any(tag in markup for tag in ("<script", "<img", "<iframe"))
