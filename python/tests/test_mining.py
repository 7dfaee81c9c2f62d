import itertools

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from mlxtend.frequent_patterns import association_rules, fpgrowth
from mlxtend.preprocessing import TransactionEncoder

import rulescope

OPTIONS = {"min_count": 4, "min_confidence": 0.5}


def count_rules(baskets):
    """Returns the rules of OPTIONS by brute force."""
    sets = list(map(frozenset, baskets))
    labels = frozenset().union(*sets)
    itemsets = (frozenset(items) for size in range(len(labels) + 1) for items in itertools.combinations(labels, size))
    counts = {itemset: sum(itemset <= basket for basket in sets) for itemset in itemsets}
    return {
        (itemset - {item}, frozenset([item]), len(sets), counts[itemset - {item}], counts[frozenset([item])], count)
        for itemset, count in counts.items()
        for item in itemset
        if len(itemset) > 1 and count >= 4 and 2 * count >= counts[itemset - {item}]
    }


def to_rule_set(frame):
    return {
        (frozenset(row["antecedent"]), frozenset(row["consequent"]), row["n"], row["na"], row["nb"], row["nab"])
        for row in pa.table(frame).to_pylist()
    }


def encode_one_hot(baskets, sparse=False):
    encoder = TransactionEncoder().fit(baskets)
    create_frame = pd.DataFrame.sparse.from_spmatrix if sparse else pd.DataFrame
    return create_frame(encoder.transform(baskets, sparse=sparse), columns=encoder.columns_)


CONVERTERS = {
    "lists": (lambda baskets: baskets, pd.DataFrame),
    "frozensets": (lambda baskets: map(frozenset, baskets), pd.DataFrame),
    "series": (pd.Series, pd.DataFrame),
    "dense": (encode_one_hot, pd.DataFrame),
    "integers": (lambda baskets: encode_one_hot(baskets).astype(int), pd.DataFrame),
    "nullable": (lambda baskets: encode_one_hot(baskets).astype("boolean"), pd.DataFrame),
    "sparse": (lambda baskets: encode_one_hot(baskets, sparse=True), pd.DataFrame),
    "polars one-hot": (lambda baskets: pl.from_pandas(encode_one_hot(baskets)), pl.DataFrame),
    "polars lists": (lambda baskets: pl.DataFrame({"basket": baskets}), pl.DataFrame),
    "arrow": (lambda baskets: pa.table({"basket": baskets}), pa.Table),
}


@pytest.mark.parametrize(("convert", "frame_class"), CONVERTERS.values(), ids=CONVERTERS)
def test_every_form_of_baskets_gives_the_true_rules(baskets, convert, frame_class):
    rules = rulescope.mine(convert(baskets), **OPTIONS)
    assert isinstance(rules, frame_class)
    assert len(rules) > 10
    assert to_rule_set(rules) == count_rules(baskets)
    row = pa.table(rules).to_pylist()[0]
    assert row["lift"] == pytest.approx(row["n"] * row["nab"] / row["na"] / row["nb"])


@pytest.mark.parametrize("convert", [pl.from_pandas, lambda frame: frame.set_index("order, no")])
def test_long_form_keeps_string_ids_apart(baskets, convert):
    baskets = list(filter(None, baskets))
    lines = [("0" * (index % 3) + str(index // 3 + 1), item) for index, items in enumerate(baskets) for item in items]
    frame = pd.DataFrame(lines, columns=["order, no", "-product"]).astype({"-product": "category"})
    rules = rulescope.mine(convert(frame), id="order, no", item="-product", **OPTIONS)
    assert to_rule_set(rules) == count_rules(baskets)


def test_option_values_keep_commas_quotes_and_dashes(baskets):
    ignored = ["jam, apricot", 'the "best"', "-x", "<b>$(id)</b>"]
    rules = rulescope.mine(baskets, ignore_items=ignored, **OPTIONS)
    assert to_rule_set(rules) == count_rules([set(basket) - set(ignored) for basket in baskets])


def test_an_option_can_name_a_one_hot_column(baskets):
    rules = rulescope.mine(encode_one_hot(baskets, sparse=True), ignore_columns="jam, apricot", **OPTIONS)
    assert to_rule_set(rules) == count_rules([set(basket) - {"jam, apricot"} for basket in baskets])


def test_itemsets_and_empty_results_are_frames(baskets):
    itemsets = rulescope.mine(baskets, itemsets="frequent", min_count=12)
    assert len(itemsets) == len(fpgrowth(encode_one_hot(baskets), 0.1))
    rules = rulescope.mine(baskets, min_support=1)
    assert (len(rules), "lift" in rules) == (0, True)


def test_dtypes_become_the_right_conditions(customers):
    table = customers[["plan", "is_trial", "churned"]].assign(size=pd.cut(customers["seats"].astype(float), [0, 1, 2]))
    itemsets = rulescope.mine(table, itemsets="frequent", min_count=1, max_length=1)
    expected = {
        f"{name}={str(value).lower() if name in ('is_trial', 'churned') else value}": count
        for name in table
        for value, count in table[name].value_counts().items()
    }
    assert dict(zip(itemsets["itemset"].list[0], itemsets["count"], strict=True)) == expected


def test_a_path_and_a_frame_give_the_same_intervals(iris_path):
    rules = rulescope.intervals(iris_path, target="class")
    assert rules["expectedConfidence"].between(0.8, 1).all()
    assert to_rule_set(rulescope.intervals(pl.read_csv(iris_path), target="class")) == to_rule_set(rules)


def test_mlxtend_rules_are_recounted_and_studied(baskets):
    one_hot = encode_one_hot(baskets)
    rules = association_rules(fpgrowth(one_hot, 3.5 / len(baskets), use_colnames=True), min_threshold=0.49999)
    rules = rules[rules["consequents"].map(len) == 1]
    assert to_rule_set(rulescope.select(rules)) == count_rules(baskets)
    assert to_rule_set(rulescope.evaluate(rules, one_hot)) == count_rules(baskets)
    assert rulescope.analyze(rules).details["rules"] == len(rules)


@pytest.mark.parametrize("read_csv", [pd.read_csv, pl.read_csv])
def test_rule_frames_apply_after_slicing(iris_path, read_csv):
    iris = read_csv(iris_path)
    rules = rulescope.intervals(iris, target="class")[:2]
    assert to_rule_set(rulescope.evaluate(rules, iris)) == to_rule_set(rules)
    assert list(rulescope.predict(rules, iris)["prediction"][:50]) == ["setosa"] * 50


def test_rules_save_and_read_back(baskets, tmp_path):
    rules = rulescope.mine(baskets, **OPTIONS)
    rulescope.save_rules(rules, tmp_path / "rules.csv")
    pd.testing.assert_frame_equal(rulescope.select(tmp_path / "rules.csv"), rules)
    rules.to_parquet(tmp_path / "rules.parquet")
    assert to_rule_set(pd.read_parquet(tmp_path / "rules.parquet")) == count_rules(baskets)


def test_contrast_takes_a_column_or_several_inputs(customers):
    table = customers[["plan"]].assign(churned=customers["churned"] & (customers.index % 5 > 0))
    by_column = rulescope.contrast(pl.from_pandas(table), group="churned").to_pandas()
    groups = [table.loc[table["churned"] == flag, ["plan"]] for flag in (True, False)]
    by_input = rulescope.contrast(*groups, names=["lost, sadly", "../kept"])
    for frame, names in ((by_column, ["true", "false"]), (by_input, ["lost, sadly", "../kept"])):
        counts = frame[frame["consequent"] == "plan=007"].set_index("group")["nab"]
        assert list(counts[names]) == [(group["plan"] == "007").sum() for group in groups]
