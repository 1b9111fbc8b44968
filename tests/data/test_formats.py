"""What each format declares about its table, and the ordinary files that a strict reader would refuse."""

import datetime as dt
import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from pyarrow import parquet

import margincv
from margincv import InputError
from margincv.data.reading.files import read_table
from margincv.data.reading.formats import FORMATS
from margincv.data.reading.options import Reading
from margincv.data.reading.upload import Upload


def table_of(source, **options):
    if not isinstance(source, pd.DataFrame):
        source = Upload("table", source.encode() if isinstance(source, str) else source)
    return read_table(source, Reading(**options))


def cells(source, **options):
    """By column, with None for a missing value."""
    series = {name: column.series() for name, column in table_of(source, **options).columns.items()}
    return {name: [None if pd.isna(cell) else cell for cell in column] for name, column in series.items()}


def as_parquet(columns, **options):
    out = io.BytesIO()
    parquet.write_table(pa.table(columns), out, **options)
    return out.getvalue()


def as_workbook(rows, merges=(), formats=None):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cell_range in merges:
        book.active.merge_cells(cell_range)
    for cell, number_format in (formats or {}).items():
        book.active[cell].number_format = number_format
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize("codes", [[1001, 7040, 2300], ["1001", "7040", "2300"]])
def test_parquet_keeps_its_categories(read, measurements, codes):
    table = measurements(30).assign(region=pd.Categorical(codes * 10))
    data = read(table.to_parquet())
    assert list(data.features.categories) == ["region"]
    assert data.fingerprint == margincv.load(table).fingerprint


def test_parquet_factor_from_another_program():
    content = as_parquet({"region": pa.array(["10", "20"]).dictionary_encode(), "x": ["10", "20"]})
    assert cells(content) == {"region": ["10", "20"], "x": [10, 20]}


DAYS = pd.date_range("2024-01-01", periods=24)
INDEXES = {
    "counter": (pd.RangeIndex(24), {}),
    "shuffled counter": (pd.Index(np.arange(24) * 7 % 31), {}),
    "stacked counters": (pd.Index([*range(14), *range(10)]), {}),
    "named range": (pd.RangeIndex(101, 125, name="patient"), {"patient": [*range(101, 125)]}),
    "dates": (DAYS, {"date": list(DAYS)}),
    "periods": (DAYS.to_period("D"), {"date": list(DAYS)}),
    "names": (pd.Index([f"P{k}" for k in range(24)]), {"column 0": [f"P{k}" for k in range(24)]}),
    "people": (pd.Index(np.arange(24) // 2), {"index": [k // 2 for k in range(24)]}),
    "two levels": (
        pd.MultiIndex.from_product([["a", "b"], range(12)], names=["site", None]),
        {"site": ["a"] * 12 + ["b"] * 12},
    ),
}


@pytest.mark.parametrize("index", INDEXES)
def test_index_is_a_column_unless_it_counts_rows(measurements, index):
    labels, expected = INDEXES[index]
    plain = measurements(24)
    for source in (plain.set_axis(labels), plain.set_axis(labels).to_parquet()):
        assert list(cells(source).items()) == list((expected | cells(plain)).items())


def test_index_of_people_forms_the_groups(measurements):
    assert margincv.load(measurements(60).set_axis(np.arange(60) // 3)).units == 20


def test_parquet_int96_dates_and_binary_strings():
    times = [dt.datetime(1500, 1, 2), dt.datetime(2024, 3, 4, 5, 6), dt.datetime(9999, 12, 31)]
    columns = {"seen": times, "town": [b"NA", "Zürich".encode(), b"Bern"], "dose": [b"1.5", None, b"2"]}
    content = as_parquet(columns, use_deprecated_int96_timestamps=True, store_schema=False)
    assert cells(content) == {"seen": times, "town": [None, "Zürich", "Bern"], "dose": [1.5, None, 2]}


WEKA = """% Remarks and spacing as Weka takes them
@RELATION\tmy table
@attribute\tdose\tinteger [0,1] % in grams
@attribute 'day of visit' date "dd/MM/yyyy 'at' HH:mm"
@attribute kind { 'a, b' '50%' c} % low < 100
@attribute class{no,yes}
@data % four rows
0.79,'01/02/2024 at 08:10','a, b',no,
1\t"02/01/2024 at 20:00"\t'50%'\tyes
2 , ? , c , yes % checked
{0 3, 1 ?, 3 yes}
"""


def test_arff_is_read_as_weka_reads_it():
    assert cells(WEKA) == {
        "dose": [0.79, 1, 2, 3],
        "day of visit": [dt.datetime(2024, 2, 1, 8, 10), dt.datetime(2024, 1, 2, 20), None, None],
        "kind": ["a, b", "50%", "c", "a, b"],
        "class": ["no", "yes", "yes", "yes"],
    }
    assert table_of(WEKA).declared_label == "class"
    with pytest.raises(InputError, match="Line 8 "):
        table_of(WEKA.replace("01/02/2024", "01/13/2024"))


def test_libsvm_queries_are_the_groups(read):
    content = "".join(f"{k % 2} qid:{k // 10 + 7} 1:{k * k % 17} 2:0.{k * 7 % 11}\n" for k in range(30))
    data = read(content)
    assert (data.label, data.features.names) == ("label", ("x1", "x2"))
    assert data.groups.tolist() == [k // 10 for k in range(30)]
    assert read(content, group=False).groups is None


def test_further_libsvm_rows_may_never_reach_the_last_index(tmp_path):
    rows = [f"{k % 2} 1:{k * k % 17}.5 2:0.{k * 7 % 11}" for k in range(60)]
    files = {"train": [f"{row} 3:{k % 3}.25" for k, row in enumerate(rows[:40])], "short": rows[40:]}
    files["full"] = [f"{row} 3:0" for row in files["short"]]
    for name, lines in files.items():
        (tmp_path / name).write_text("\n".join(lines))
    data = margincv.load(tmp_path / "train")
    short, full = (margincv.evaluate(data, test=tmp_path / name, methods="headline") for name in ("short", "full"))
    assert short.predictions.equals(full.predictions)
    rule = margincv.decide(data, costs=(1, 1))
    assert rule.predict(tmp_path / "short").equals(rule.predict(tmp_path / "full"))


@pytest.mark.parametrize("header", ["", "late start end\n"])
def test_spaced_times_are_not_libsvm(header):
    columns = cells(header + "1 8:30 9:15\n0 7:45 12:00\n1 8:15 10:30\n")
    assert list(columns.values()) == [[1, 0, 1], [8.5, 7.75, 8.25], [9.25, 12, 10.5]]
    assert cells("1 1:30 2:15\n0 1:45 2:10\n")["x1"] == [30, 45]


@pytest.mark.parametrize("types", ["c\td\tstring\td", "continuous\t2 4 6\t\tno yes"])
def test_orange_header(read, types):
    rows = "".join(f"{k * k % 17}.5\t{2 + k % 3 * 2}\t{'pq'[k % 5 < 2]}\t{['no', 'yes'][k % 2]}\n" for k in range(20))
    content = f"mass\tlegs\tremark\tflies\n{types}\n\t\tmeta\tclass\n{rows}"
    data = read(content, label=table_of(content).declared_label)
    assert (len(data), data.label) == (20, "flies")
    assert (data.features.numeric, list(data.features.categories)) == (("mass",), ["legs"])
    assert "remark" in read(content, label="flies", keep="remark").features.names


def test_letter_codes_are_not_an_orange_header():
    assert len(table_of("cap\tstem\nc\td\nm\tc\nc\td\nm\td\n")) == 4


BODY = [[f"site {k % 2}", k * 1.5, k * k % 7 + 0.25, k % 5, k * 3 % 7, "ab"[k % 3 == 0]] for k in range(12)]
DOWN = ["A1:A2", "F1:F2"]


@pytest.mark.parametrize(
    ("upper", "lower", "merges", "names"),
    [
        ("s,a,b,c,d,y", ",,,,,", [f"{k}1:{k}2" for k in "ABCDEF"], "s,a,b,c,d,y"),
        ("s,Tests,,,,y", ",a,b,c,d,", [*DOWN, "B1:E1"], "s,a,b,c,d,y"),
        ("s,a,b,Tests,,y", ",,,c,d,", [*DOWN, "B1:B2", "C1:C2", "D1:E1"], "s,a,b,c,d,y"),
        ("s,Pre,,Post,,y", ",a,b,a,b,", [*DOWN, "B1:C1", "D1:E1"], "s,Pre a,Pre b,Post a,Post b,y"),
        ("s,a,b,c,d,y", ",kg,cm,,,", [*DOWN, "D1:D2", "E1:E2"], "s,a,b,c,d,y"),
    ],
)
def test_header_of_two_rows(upper, lower, merges, names):
    rows = [upper.split(","), lower.split(","), *BODY]
    expected = dict(zip(names.split(","), map(list, zip(*BODY, strict=True)), strict=True))
    assert cells(as_workbook(rows, merges)) == expected
    assert cells("\n".join(",".join(map(str, row)) for row in rows)) == expected


def test_duration_too_long_for_its_format():
    with pytest.raises(InputError, match="too large for its cell's format"):
        table_of(as_workbook([["x", "y"], [1.5, 0], [1e10, 1]], formats={"A3": "[h]:mm"}))


@pytest.mark.parametrize("filler", ["word, ", "a line, and more\n"])
def test_long_quoted_cell(filler):
    long = filler * 200_000
    assert cells(f'x,note,y\n1,"{long}",a\n2,b,c\n3,d,a\n', types={"note": "verbatim"})["x"] == [1, 2, 3]


def test_semicolons_with_commas_in_cells_of_several_lines():
    note = "red, green, or blue\n" * 6
    content = "x;note;y\n" + "".join(f'{k};"{note[k:]}";{k % 2}\n' for k in range(9))
    assert cells(content)["x"] == list(range(9))


@pytest.mark.parametrize("orient", ["split", "columns", "index"])
def test_json_keeps_an_index_of_names(measurements, orient):
    table = measurements(24).set_axis(INDEXES["names"][0])
    assert cells(table.to_json(orient=orient)) == cells(table)


def test_json_records_may_nest_and_lack_fields():
    rows = '{"lab": {"ph": 7.125}, "ill": true}, {"age": 40, "lab": {"ph": "NA"}}, {"age": 9, "lab": {"ph": 7}}'
    expected = {"lab.ph": [7.125, None, 7], "ill": ["True", None, None], "age": [None, 40, 9]}
    assert cells(f'{{"count": 3, "rows": [{rows}]}}') == expected


SURVEY = pd.DataFrame({"region": [1.0, 2, 3, 1, 2], "pain": [0.0, 3, 7, 10, 5], "age": [31.0, 88, 45, 52, 60]})
LABELS = {"region": {1: "north", 2: "south", 3: "west"}, "pain": {0: "none", 10: "worst"}}
ANSWERS = {
    "region": ["north", "south", "west", "north", "south"],
    "pain": [0, 3, 7, 10, 5],
    "age": [31, None, 45, 52, 60],
}


def test_spss_value_labels_and_missing_codes(tmp_path):
    path = tmp_path / "survey"
    pyreadstat.write_sav(SURVEY, path, variable_value_labels=LABELS, missing_ranges={"age": [{"lo": 88, "hi": 90}]})
    assert cells(path.read_bytes()) == ANSWERS


def test_stata_value_labels_and_missing_codes(tmp_path):
    path, survey = tmp_path / "survey", SURVEY.astype(int).assign(age=[31, "a", 45, 52, 60])
    pyreadstat.write_dta(survey, path, variable_value_labels=LABELS, missing_user_values={"age": ["a"]})
    assert cells(path.read_bytes()) == ANSWERS


def test_code_labelled_as_no_answer_is_missing(tmp_path):
    path = tmp_path / "survey"
    pyreadstat.write_dta(SURVEY.astype(int), path, variable_value_labels=LABELS | {"age": {88: "Don't know"}})
    assert cells(path.read_bytes()) == ANSWERS
    assert cells(path.read_bytes(), codes="values")["age"][1] == 88


def test_sas_value_labels_come_from_a_catalog_in_the_same_zip():
    """SURVEY and LABELS as ReadStat's C library writes them, with .R in place of the age of 88."""
    assert cells(Path(__file__).with_name("sas_survey.zip").read_bytes()) == ANSWERS


def test_docs_name_every_format():
    section = (Path(__file__).parents[2] / "docs" / "data.md").read_text(encoding="utf-8").partition("## Formats")[2]
    assert [name for name in FORMATS if name not in section] == []


WIDE = """
import resource, margincv
from margincv.data.reading.upload import Upload
resource.setrlimit(resource.RLIMIT_AS, (6 << 30, 6 << 30))
rows = [",".join(f"g{k}" for k in range(10_000))] + [",".join([f"{k % 7}.125"] * 10_000) for k in range(200)]
from margincv.data.reading.delimited import read_delimited
print(len(read_delimited("\\n".join(rows).encode(), ",").cells))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the limit.")
def test_wide_file_reserves_little_address_space():
    assert subprocess.run([sys.executable, "-c", WIDE], capture_output=True, text=True).stdout == "10000\n"
