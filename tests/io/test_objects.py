"""Arrays and data frames follow the rules of files."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest

from riskproofs import InputError, best_mixture, evaluate, read_data

pytestmark = pytest.mark.filterwarnings("ignore:Left out")
DAYS = np.array(["2024-01-01", "2024-01-02", "2024-01-03"], "datetime64[ns]")
TABLE = {"day": DAYS, "kind": ["x", "y", "z"], "a": [1.5, np.nan, 2.5], "b": [4, 9, 2]}


@pytest.mark.parametrize(
    "column",
    [
        [1, 5],
        (1, None, 5),
        ["1", "NA", " $5 "],
        [Fraction(1), Decimal(5)],
        np.array([1, np.nan, 5]),
        np.ma.array([1, 999, 5], mask=[0, 1, 0]),
        pd.Series([1, None, 5], dtype="Int64"),
        pd.Series([1, 5, 6], index=["a", "b", "Total"]),
        pl.Series([1, None, 5]),
        [-0.25, "6.25"],
    ],
)
def test_one_column(column):
    assert evaluate("mean", column) == 3
    assert best_mixture("mean", [column, [0, 1]]).value == 3


@pytest.mark.parametrize("kind", [dict, pd.DataFrame, pl.DataFrame])
def test_dates_text_and_gaps_are_left_out(kind):
    with pytest.warns(UserWarning, match="not numeric: day, kind"):
        assert evaluate("mean", kind(TABLE)) == {"a": 2, "b": 5}
    assert best_mixture("mean", kind(TABLE)).weights == pytest.approx([0, 1])


def test_a_lazy_frame():
    assert read_data(pl.LazyFrame({"a": [1, 5]})).columns["a"].tolist() == [1, 5]


def test_the_columns_of_an_array_are_the_arms():
    array = np.ma.array([[1, 10], [7, 20], [4, 999]], mask=[[0, 0], [0, 0], [0, 1]])
    assert evaluate("mean", array) == {"column 1": 4, "column 2": 15}
    assert best_mixture("mean", array).weights == pytest.approx([0, 1])
    assert evaluate("mean", pd.DataFrame(array.data[:2])) == {0: 4, 1: 15}
    assert evaluate("mean", np.array([(1, 2.0), (5, 8)], "i4,f8")) == {"f0": 3, "f1": 5}


def test_weights_and_the_other_options():
    table = pd.DataFrame({"loss": [0, 100, 1000], "p": [0.9, 0.09, 0.01]})
    with pytest.raises(InputError, match="--weights p .*read_data"):
        evaluate("mean", table)
    assert evaluate("cvar", table, weights="p", alpha=0.95) == {"loss": pytest.approx(280)}
    column = [100, 200, 400, 500, 1200]
    with pytest.raises(InputError, match="row 4: .*--skip 4"):
        evaluate("mean", column)
    assert evaluate("mean", read_data(column, skip=[4])) == {"data": 300}
    assert evaluate("mean", read_data(column, all_rows=True)) == {"data": 480}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([1, np.inf], "row 1: inf"),
        ([1, "oops", 3], "row 1: 'oops'"),
        ([[1, 2], [3, 4]], "one column"),
        ([10**400, 1], "row 0"),
        (np.array([1, 5], "m8[D]"), "no column"),
        ([], "no column"),
        (DAYS, "no column"),
        (np.array([1j, 2]), "no column"),
    ],
)
def test_what_is_no_column_of_numbers_stops(data, message):
    with pytest.raises(InputError, match=message):
        evaluate("mean", data)


def test_a_level_is_asked_for_on_data():
    with pytest.raises(InputError, match="needs its level alpha"):
        evaluate("cvar", [1, 5])
    with pytest.raises(InputError, match="not the range"):
        evaluate("wang", [1, 5], sigma="(0, 1)")
