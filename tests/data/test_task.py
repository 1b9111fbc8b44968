"""The label, the classes, ranges, unlabelled rows, and the options in Python and in the command."""

import shlex

import numpy as np
import pandas as pd
import pytest

import margincv
from margincv import InputError
from margincv.present.rows import first_rows
from margincv.studies.profile import picture_chart
from margincv.studies.profile.call import picture, profile


def test_many_values_become_two_classes(measurements):
    table = measurements(40).assign(y=[0, 1, 2, 10] * 10)
    with pytest.raises(InputError, match=r"4 values.*positive values or a threshold"):
        margincv.load(table)
    assert margincv.load(table, threshold=2).class_counts == {"below 2": 20, "2 or more": 20}
    for positive in ([1, 2, 10], "1.0,2,10"):
        assert margincv.load(table, positive=positive).class_counts == {"0": 10, "1, 2, 10": 30}
    with pytest.raises(InputError, match="above 0 and at most 10"):
        margincv.load(table, threshold=0)


def test_later_value_is_positive_unless_chosen(measurements):
    table = measurements(40).assign(y=[9, 10] * 20)
    assert margincv.load(table).classes == ("9", "10")
    assert margincv.load(table, positive=9, label=-1).y[:2].tolist() == [1, -1]


def test_label_that_is_a_tick_or_blank(measurements):
    table = measurements(40).assign(y=["x", None, None, None] * 10)
    with pytest.raises(InputError, match="choose 'x' as the positive value"):
        margincv.load(table)
    assert margincv.load(table, positive="x").class_counts == {"not x": 30, "x": 10}


def test_no_group_reaches_the_command(measurements, tmp_path, command_json):
    measurements(60).assign(patient=np.arange(60) // 3).to_csv(tmp_path / "table.csv", index=False)
    assert command_json("profile", tmp_path / "table.csv", "--drop", "patient")["data"]["groups"] == 20
    line = profile(margincv.load(tmp_path / "table.csv", group=False)).describe().call.shell()
    assert command_json(*shlex.split(line)[1:])["data"]["groups"] is None


def test_range_flag_may_start_with_a_minus(measurements, tmp_path, command_json):
    measurements(40).to_csv(tmp_path / "table.csv", index=False)
    assert command_json("profile", tmp_path / "table.csv", "--range", "-9,9")["ranges"]["a"] == [-9, 9]


def test_rows_without_a_label_are_counted_and_left_out(clinic, read):
    clinic.loc[[1, 4], "outcome"] = ["?", None]
    data = read(clinic.to_csv(index=False))
    assert data.row_numbers[:4].tolist() == [1, 3, 4, 6]
    assert any("2 rows had no label" in note and "line 3" in note for note in data.notes)


def test_ranges_come_only_from_the_user(measurements):
    table = measurements(100)
    assert not margincv.load(table).ranges
    data = margincv.load(table, ranges={"*": (-9, 9), "B": (-5, 5)})
    assert data.ranges == {"a": (-9, 9), "b": (-5, 5), "c": (-9, 9), "d": (-9, 9)}
    assert margincv.evaluate(data).settings.scale == "fixed"
    partial = margincv.load(table, ranges={"a": (-9, 9)})
    assert not partial.ranges and "none is declared for 'b', 'c' and 'd'" in partial.notes[-1]
    with pytest.raises(InputError, match=r"'a' holds -0.5357 in row 2 .* range is 0 to 9"):
        margincv.load(table, ranges=(0, 9))
    assert len(margincv.load("penguins", ranges=(0, 10_000)).ranges) == 4


def test_unlabelled_rows_are_read_like_the_table(clinic, read):
    extra = clinic[40:].drop(columns="outcome").assign(site="ZÜRICH").rename(columns=str.upper).iloc[:, ::-1]
    data = margincv.load(clinic[:40], unlabelled=extra)
    assert data.unlabelled.names == data.features.names
    assert set(data.unlabelled.categories["site"]) == {"Zürich"}
    assert margincv.evaluate(data).bounds["transfer"].status != "not_applicable"
    with pytest.raises(InputError, match="lack the input 'age'"):
        margincv.load(clinic[:40], unlabelled=extra.drop(columns="AGE"))


def test_unlabelled_rows_without_a_header_match_by_place(measurements, tmp_path):
    table = measurements(60)[["y", "a", "b"]]
    table[:40].to_csv(tmp_path / "table.csv", header=False, index=False)
    table[40:][["a", "b"]].to_csv(tmp_path / "more.csv", header=False, index=False)
    data = margincv.load(tmp_path / "table.csv", unlabelled=tmp_path / "more.csv")
    assert data.unlabelled.numbers.tolist() == table[40:][["a", "b"]].to_numpy().tolist()


def test_unlabelled_rows_must_be_fresh(measurements):
    table = measurements(200)
    with pytest.raises(InputError, match="1 of the 101 unlabelled rows, from row 1 on, repeat"):
        margincv.load(table[:100], unlabelled=table[99:])
    X, y = table[list("abcd")].to_numpy(), table["y"]
    for inputs in (X, X.round()):
        with pytest.raises(InputError, match="needs fresh ones"):
            margincv.evaluate(inputs, y, unlabelled=inputs[::2])
    coarse = X.round()
    assert margincv.evaluate(coarse[:100], y[:100], unlabelled=coarse[100:]).bounds["transfer"].value is not None


def test_snippets_repeat_every_option(clinic, tmp_path, command_json, capsys):
    path, more = tmp_path / "my table.csv", tmp_path / "more.csv"
    table = clinic.rename(columns={"age": "a=b"}).assign(k=range(60), ward=np.arange(60) // 2)
    for part, file in ((table[:50], path), (table[50:], more)):
        part.to_csv(file, sep=";", decimal=",", index=False)
    options = {
        "label": "outcome", "positive": "ill", "group": "ward", "keep": "k", "drop": ["share", "site"], "copies": "one",
        "ranges": {"*": (-10, 1e6), "a=b": (0, 120)}, "unlabelled": more, "encoding": "utf8", "delimiter": ";",
        "header": 1, "footer": 2, "decimal": ",", "dates": "dmy", "missing": -999, "types": {"a=b": "number"}, "n": 40,
    }  # fmt: skip
    result = margincv.evaluate(margincv.load(path, **options))
    assert result.data.origin.options.keys() == {*options, "seed"}
    call, names = result.describe().call, {}
    assert command_json(*shlex.split(call.shell())[1:])["estimates"] == result.to_dict()["estimates"]
    exec(call.python(), names)
    assert names["result"].to_dict() == result.to_dict()


def test_report_of_a_private_table_holds_decisions_but_no_cells(clinic):
    table = clinic.assign(who=[f"Secret{k}" for k in range(60)], site=clinic["site"].replace("None", "Hush"))
    page = profile(margincv.load(table)).report_html().partition("<body>")[2]
    assert "It is an identifier" in page
    assert not any(cell in page for cell in ("Secret", "Hush", str(clinic["income"][0]), '"mode":"markers"'))


@pytest.mark.parametrize("shape", [(50, 4), (10, 30)])
def test_picture_is_the_principal_components(shape):
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import scale

    X = np.random.default_rng(0).normal(size=shape)
    plane, pca = picture(profile(pd.DataFrame(X), np.arange(len(X)) % 2).data), PCA(2)
    np.testing.assert_allclose(np.abs(plane.points), np.abs(pca.fit_transform(scale(X))), atol=1e-9)
    assert plane.kept == pytest.approx(pca.explained_variance_ratio_.sum())


def test_profile_gives_each_column_its_role_and_type(clinic):
    table = clinic.assign(patient=np.arange(60) // 3, day=clinic["seen"], k=range(60))
    rows = profile(margincv.load(table, time="day")).summary().set_index("Column")
    assert rows.loc[["age", "seen", "site", "day"], "Type"].tolist() == ["Number", "Date", "Category", "Date"]
    assert rows.loc[["seen", "day", "patient", "k"], "Role"].tolist() == ["Input", "Time", "Groups", "Left out"]


def test_dates_are_drawn_and_listed_as_dates(clinic):
    clinic.loc[1, "seen"] = None
    data, first = margincv.load(clinic[["seen", "age", "outcome"]]), str(clinic["seen"][0])
    assert first_rows(data)["seen"][:2].tolist() == [first, ""]
    drawn = picture_chart(data).figure["data"]
    assert first in [str(cell)[:10] for trace in drawn for cell in trace["x"]]


@pytest.mark.parametrize(("name", "is_input"), [("NO2", True), ("num_3", True), ("Record no", False), ("id2", False)])
def test_a_numbered_word_for_number_names_no_identifier(name, is_input):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({name: rng.integers(10, 90, 600), "wind": rng.normal(size=600)})
    data = margincv.load(table.assign(alert=table[name] + rng.normal(0, 15, 600) > 55), label="alert")
    assert (name in data.features.names, data.groups is None) == (is_input, is_input)
