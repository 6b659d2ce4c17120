import openpyxl
import pytest

from pac_model import InputError, Run
from pac_model.edits import scene_of_rows
from pac_model.tables import parse_table, read_table

NAMES = ["Größe (m)", "weight"]
VALUES = [[1.75, 1.6, 1.825], [80, 55.5, 1200.25]]
CLEAN = "Größe (m),weight\n1.75,80\n1.6,55.5\n1.825,1200.25\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "clean": CLEAN.encode(),
    "semicolons and decimal commas": GERMAN.encode("cp1252"),
    "thousands": GERMAN.replace("1200", "1.200").encode(),
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "byte-order mark and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac line ends": CLEAN.replace("\n", "\r").encode(),
    "title and empty rows": ("Survey, 2020\n\n" + CLEAN.replace("\n", "\n\n,\n")).encode(),
    "comments": ('# from "a survey", 2020; 3 rows\n# more\n' + CLEAN).encode(),
    "a commented header": ("# " + CLEAN).encode(),
    "Excel's separator line": ("sep=;\n" + GERMAN).encode(),
    "quoted": ('"' + GERMAN.replace(";", '","').replace("\n", '"\n"'))[:-1].encode(),
    "case and spaces": CLEAN.replace(",weight", ",  WEIGHT ").replace(",80", ", 80 ").encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_tables_as_people_save_them(name, tmp_path):
    (tmp_path / "t.csv").write_bytes(SAVED[name])
    table = read_table(tmp_path / "t.csv")
    for columns in (table.columns(NAMES), table.columns_at(table.guess_header(), [0, 1])):
        assert (columns.values.tolist(), columns.left_out, columns.names[0]) == (
            VALUES,
            0,
            NAMES[0],
        )


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Survey of 2026"])
    sheet = book.create_sheet("people")
    for cells in (["Survey"], [], NAMES, *zip(*VALUES, strict=True), [None, 3]):
        sheet.append(cells)
    book.save(tmp_path / "t.xlsx")
    columns = read_table(tmp_path / "t.xlsx").columns(NAMES)
    assert (columns.values.tolist(), columns.left_out) == (VALUES, 1)
    with pytest.raises(InputError, match="did you mean 'people'"):
        read_table(tmp_path / "t.xlsx", "peeple")


def test_missing_values_are_left_out_and_counted():
    columns = parse_table("a,b,c\n1,2,x\n,3,x\n4,NA,x\n\n5\n6,7,\n").columns(["a", "b"])
    assert columns.values.tolist() == [[1, 6], [2, 7]]
    assert columns.report() == "2 rows read; 3 left out for a missing value."


def test_one_column_with_decimal_commas():
    assert parse_table("height\n1,75\n2\n1,6\n").columns(["height"]).values.tolist() == [
        [1.75, 2, 1.6]
    ]


def test_a_row_of_units_joins_the_labels():
    table = parse_table("Survey\nwho,height,weight\n,cm,[kg]\nA,170,60\nB,180,70\n")
    for columns in (
        table.columns(["height", "weight"]),
        table.columns_at(table.guess_header(), [1, 2]),
    ):
        assert (columns.names, columns.left_out) == (["height (cm)", "weight (kg)"], 0)


def test_totals_and_notes_under_the_data_are_not_read_as_rows():
    table = parse_table(
        "who,Height (m),kg\nA,1.7,60\nB,1.8,70\nTotal,3.5,130\n\nSource: a survey\n"
    )
    columns = table.columns(["height", "kg"])
    assert columns.values.tolist() == [[1.7, 1.8], [60, 70]]
    assert "2 under the data skipped" in columns.report()


def test_no_header():
    table = parse_table("1\t2\n3\t4\n")
    assert table.columns(["column 2"]).values.tolist() == [[2, 4]]


def test_an_unclear_mark_can_be_named():
    table = parse_table("a\tb\n1,234\t1\n5,678\t2\n")
    assert table.columns(["a"], "comma").values.tolist() == [[1.234, 5.678]]
    assert table.columns(["a"], "point").values.tolist() == [[1234, 5678]]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("a,b\n1,2\ntall,4\n", "row 3, a: 'tall' is not a number"),
        ("a,b\ninf,2\n3,4\n", "row 2, a: 'inf'"),
        ("a\tb\n1,234\t1\n5,678\t2\n", "row 2, a: '1,234' may have a decimal mark"),
        ("a;b\n1.234;1\n5.678;2\n", "may have a decimal mark"),
        ("a;b\n1,5;1\n2.5;2\n", "row 3, a: '2.5' does not use ','"),
        ("a,b\n1,2\n1,75,80\n3,4\n", "row 3 has 3 cells"),
        ('a,b,c\n1,2,"x\n3,4,y\n', "row 2 opens a quote"),
        ("a,b,A\n1,2,3\n", "2 columns are named"),
        ("aa,b\n1,2\n", "did you mean 'aa'"),
        ("a,b\n", "no row has a number"),
        ("\n\n", "empty"),
        ("a,b\n" + "1,2\n" * 1_000_001, "1,000,000"),
        ("a,b\n1,2" + "\n" * 3_000_000, "1,000,000"),
        ("a,b" + ",c" * 20_000 + "\n1,2\n", "16,384"),
    ],
    ids=lambda value: value[:20],
)
def test_nothing_is_misread_in_silence(text, complaint):
    with pytest.raises(InputError, match=complaint):
        parse_table(text).columns(["a", "b"])


@pytest.mark.parametrize(
    "rows", ["1,5\n" * 3, "-1e-9,250000\n3e-9,0\n0,7\n", "1700000001,0\n1700000002,0\n"]
)
def test_any_table_gives_a_scene_that_holds_its_rows(rows):
    columns = parse_table("a,b\n" + rows).columns(["a", "b"])
    for values in (columns.values, columns.values[:1]):
        scene = scene_of_rows(values, columns.names[: len(values)])
        assert scene.domain.contains(values).all()
        assert (scene.x_label, scene.from_table) == ("a", True)
        assert Run(scene.replace(m=10)).size == 10
