import numpy as np
import openpyxl
import pytest

from pac_model import InputError, Run
from pac_model.tables import (
    likely_columns,
    parse_table,
    read_columns,
    read_table,
    scene_of_rows,
    view_note,
)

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


def named(table, names, decimal=None):
    """As the command line reads it."""
    header = table.find_header(names)
    return read_columns(table, header, [table.find_column(header, n) for n in names], decimal)


def offered(table):
    """As the dialog first reads it."""
    return read_columns(table, table.likely_header, likely_columns(table, table.likely_header)[:2])


@pytest.mark.parametrize("name", SAVED)
def test_tables_as_people_save_them(name, tmp_path):
    (tmp_path / "t.csv").write_bytes(SAVED[name])
    table = read_table(tmp_path / "t.csv")
    for columns in (named(table, NAMES), read_columns(table, table.likely_header, [0, 1])):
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
    columns = named(read_table(tmp_path / "t.xlsx"), NAMES)
    assert (columns.values.tolist(), columns.left_out) == (VALUES, 1)
    with pytest.raises(InputError, match="did you mean 'people'"):
        read_table(tmp_path / "t.xlsx", "peeple")


def test_missing_values_are_left_out_and_counted():
    columns = named(parse_table("a,b,c\n1,2,x\n,3,x\n4,NA,x\n\n5\n6,7,\n"), ["a", "b"])
    assert columns.values.tolist() == [[1, 6], [2, 7]]
    assert columns.report() == "2 rows read; 3 left out for a missing value."


def test_one_column_with_decimal_commas():
    assert named(parse_table("height\n1,75\n2\n1,6\n"), ["height"]).values.tolist() == [
        [1.75, 2, 1.6]
    ]


def test_a_row_of_units_joins_the_labels():
    table = parse_table("Survey\nwho,height,weight\n,cm,[kg]\nA,170,60\nB,180,70\n")
    for columns in (
        named(table, ["height", "weight"]),
        read_columns(table, table.likely_header, [1, 2]),
    ):
        assert (columns.names, columns.left_out) == (["height (cm)", "weight (kg)"], 0)


def test_totals_and_notes_under_the_data_are_not_read_as_rows():
    table = parse_table(
        "who,Height (m),kg\nA,1.7,60\nB,1.8,70\nTotal,3.5,130\n\nSource: a survey\n"
    )
    columns = named(table, ["height", "kg"])
    assert columns.values.tolist() == [[1.7, 1.8], [60, 70]]
    assert "2 skipped as a summary" in columns.report()


def test_no_header():
    table = parse_table("1\t2\n3\t4\n")
    assert named(table, ["column 2"]).values.tolist() == [[2, 4]]


def test_an_unclear_mark_can_be_named():
    table = parse_table("a\tb\n1,234\t1\n5,678\t2\n")
    assert named(table, ["a"], "comma").values.tolist() == [[1.234, 5.678]]
    assert named(table, ["a"], "point").values.tolist() == [[1234, 5678]]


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
        named(parse_table(text), ["a", "b"])


@pytest.mark.parametrize(
    "rows", ["1,5\n" * 3, "-1e-9,250000\n3e-9,0\n0,7\n", "1700000001,0\n1700000002,0\n"]
)
def test_any_table_gives_a_scene_that_holds_its_rows(rows):
    columns = named(parse_table("a,b\n" + rows), ["a", "b"])
    for values in (columns.values, columns.values[:1]):
        scene = scene_of_rows(values, columns.names[: len(values)])
        assert scene.domain.contains(values).all()
        assert (scene.x_label, scene.from_table) == ("a", True)
        assert Run(scene.replace(m=10)).size == 10


PLAIN = [[3.1, 1.9, 4.4], [70, 52, 83]]
LONG = "a,3.1,70\nb,1.9,52\nc,4.4,83\n"
FORMS = {
    "spaces": "len wait\n3.1 70\n1.9 52\n4.4 83\n",
    "padding and a title": "Run 7 of ours\n len   wait \n  3.1   70\n  1.9   52\n  4.4   83\n",
    "comments and a rule": "# a survey\n#\n# len wait\n--- ---\n3.1 70\n1.9 52\n4.4 83\n",
    "savetxt": "# len wait\n3.1e+00 7.0e+01\n1.9e+00 5.2e+01\n4.4e+00 8.3e+01\n",
    "write.table": '"len" "wait"\n"1" 3.1 70\n"2" 1.9 52\n"3" 4.4 83\n',
    "row names": '"len"\t"wait"\n"Car A"\t3.1\t70\n"Car B"\t1.9\t52\n"C"\t4.4\t83\n',
    "row numbers": '"","len","wait"\n"1",3.1,70\n"2",1.9,52\n"3",4.4,83\n',
    "an id": "id,len,wait\n11,3.1,70\n17,1.9,52\n12,4.4,83\n",
    "Orange": "len\twait\tkind\nc\tc\td\n\t\tclass\n3.1\t70\ta\n1.9\t52\tb\n4.4\t83\ta\n",
    "ARFF": "% a, b\n@RELATION r\n@attribute 'len' real\n@attribute wait real\n"
    "@attribute k {a,b}\n\n@data\n3.1,70,'a, b'\n% gone\n1.9,52,b\n4.4,83,a\n",
    "commas in tabs": "a,b,c\tlen \twait \nx,y,z\t3.1 \t70 \nx,y,w\t1.9 \t52 \nx,v,z\t4.4 \t83 \n",
    "bars in commas": "kind,len,wait\n"
    + LONG.replace(",", "|x,", 1).replace("b,", "b|y,").replace("c,", "c|z,"),
    "names with spaces": "full name,len,wait\n"
    + LONG.replace("a", "A Z").replace("b", "B Z").replace("c", "C Z"),
}
SUMMARIES = {
    "id,len,wait\n" + LONG + "\nMean,3.13,68.3\nSD,1.25,15.6\n": 2,
    "id,len,wait\n" + LONG + "\nMin,1.9,52\nMax,4.4,83\n": 2,
    "id,len,wait\n" + LONG + "Total (n=3),9.4,205\n": 1,
    "id,len,wait\n" + LONG + ",9.4,205\n": 1,
    "id,len,wait\nTotal,9.4,205\n" + LONG: 1,
    "id,len,wait\n" + LONG.replace("c,", "Subtotal,5,122\nc,"): 1,
    "len,wait,id\n3.1,70,a\n1.9,52,b\n4.4,83,c\n9.4,205,Total\n": 1,
    "id,len,wait\n" + LONG.replace("c,", "Max,"): 0,
    "id,len,wait\n" + LONG.replace("c,", "SD,") + "Total,9.4,205\n": 1,
    "rating,len,wait\n" + LONG.replace("a,", "average,").replace("c,", "average,"): 0,
    "age,len,wait\nTOTAL,3.1,70\nTOTAL,1.9,52\nTOTAL,4.4,83\n": 0,
    "film,len,wait\n" + LONG.replace("c,", "Total Recall,"): 0,
    "len,wait,rating\n3.1,70,good\n1.9,52,poor\n4.4,83,average\n": 0,
    "id,len,wait\n" + LONG + "Class average,3.1,68\nCV,0.4,0.2\n": 2,
    "id,len,wait\n" + LONG + "Min,1.9,52\nMax,4.4,83\nNotes:\n": 3,
    "loss,len,wait\n" + LONG.replace("b,", "Total,"): 0,
}


@pytest.mark.parametrize("text", [*FORMS.values(), *SUMMARIES], ids=[*FORMS, *SUMMARIES])
def test_the_dialog_and_the_command_read_the_same_rows(text):
    for columns in (named(parse_table(text), ["len", "wait"]), offered(parse_table(text))):
        assert (columns.names, columns.values.tolist()) == (["len", "wait"], PLAIN)
        assert (columns.left_out, columns.skipped) == (0, SUMMARIES.get(text, 0))


@pytest.mark.parametrize(
    ("text", "names", "values"),
    [
        ("68 150\n72 185\n", ["column 1", "column 2"], [[68, 72], [150, 185]]),
        ("  3.1    70\n 14.4   183\n", ["column 1", "column 2"], [[3.1, 14.4], [70, 183]]),
        ("place,2000,2010\nA,61.5,66\nB,70,74\n", ["2000", "2010"], [[61.5, 70], [66, 74]]),
        ("A,2000,2010\nB,1990,2005\n", ["column 2", "column 3"], [[2000, 1990], [2010, 2005]]),
        ("price\n1 200\n950\n2 300\n", ["price"], [[1200, 950, 2300]]),
        ("Annual income\n52 000\n61 500\n", ["Annual income"], [[52000, 61500]]),
        ("length\n1,5\n2,25\n3,1\n", ["length"], [[1.5, 2.25, 3.1]]),
        ('"h"\n"2" 160\n"5" 170\n', ["h", "column 1"], [[160, 170], [2, 5]]),
        ("h w\n1,6 60,5\n1,7 70,2\n", ["h", "w"], [[1.6, 1.7], [60.5, 70.2]]),
        ("X; Z,8,81\nQ; S,7,104\n", ["column 2", "column 3"], [[8, 7], [81, 104]]),
        ("k,h,w\nA,NA,NA\nA,170,60\n", ["h", "w"], [[170], [60]]),
        ("5.1,?,a\n4.9,3.0,a\n4,3,b\n", ["column 1", "column 2"], [[4.9, 4], [3, 3]]),
        ("0,1\n1.6,60.5\n", ["0", "1"], [[1.6], [60.5]]),
        ("k,a,b\nA,1,1\nB,1,2\nC,2,2\nD,4,5\n", ["a", "b"], [[1, 1, 2, 4], [1, 2, 2, 5]]),
        ("height in m\n1.7\n1.8\n", ["height in m"], [[1.7, 1.8]]),
        ("a\tb\n1\t2\n:\t3\n", ["a", "b"], [[1], [2]]),
        ('a,b\n$1.50,12%\n"-$1,200.00",58 %\n', ["a ($)", "b (%)"], [[1.5, -1200], [12, 58]]),
        ("a;b %\n1,5 €;0\n(2 €);3%\n", ["a (€)", "b %"], [[1.5, -2], [0, 3]]),
        ("a\tb\n1,200\t0.5\n", ["a", "b"], [[1200], [0.5]]),
    ],
)
def test_names_and_numbers(text, names, values):
    columns = offered(parse_table(text))
    assert (columns.names, columns.values.tolist()) == (names, values)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("n;a;b\n1.1;1,625;58\n1.2;1,801;81\n", "--decimal"),
        ("n\ta\tb\n1.1\t1,625\t58\n1.2\t1,801\t81\n", "--decimal"),
        ("n\ta\tb\n1,2\t1.625\t58\n3,4\t1.801\t81\n", "--decimal"),
        ("a,b\n12%,1\n0.3,2\n", "row 3, a: '0.3' is not in %"),
        ("a,b\n$5,1\n€5,2\n", r"row 3, a: '€5' is not in \$"),
        ("a,b\nAl,1,62\nBo,1,75\n", "row 2 has 3 cells"),
        ("a\tb\n160\t50\t1\n170\t60\t0\n", "row 2 has 3 cells"),
        ("a b c\n1 2 3\n4   6\n7 8 9\n", "row 3 has 2 cells"),
        ("a,b\n1,75,80\n1,6,55\n1,8,70\n", "row 2 has 3 cells"),
    ],
)
def test_what_is_unclear_is_refused(text, complaint):
    with pytest.raises(InputError, match=complaint):
        named(parse_table(text), ["a", "b"])


def test_a_hidden_sheet_is_read_only_by_name(tmp_path):
    book = openpyxl.Workbook()
    hidden, shown = book.active, book.create_sheet("shown")
    hidden.title, hidden.sheet_state, book.active = "old", "hidden", 1
    for number, sheet in enumerate((hidden, shown)):
        sheet.append(["a", "b"])
        sheet.append([number, 5])
    book.save(tmp_path / "t.xlsx")
    assert offered(read_table(tmp_path / "t.xlsx")).values.tolist() == [[1], [5]]
    assert offered(read_table(tmp_path / "t.xlsx", "old")).values.tolist() == [[0], [5]]


def test_a_spreadsheets_own_code_page(tmp_path, monkeypatch):
    monkeypatch.setattr("locale.getencoding", lambda: "cp1251")
    (tmp_path / "t.csv").write_bytes("рост;вес\n1,7;60\n".encode("cp1251"))
    assert offered(read_table(tmp_path / "t.csv")).names == ["рост", "вес"]


def test_far_rows_are_left_outside_the_opening_view_and_counted():
    values = np.random.default_rng(0).normal([[170], [70]], 8, (2, 150))
    assert scene_of_rows(values, ["a", "b"]).view is None
    scene = scene_of_rows(np.append(values, [[17], [700]], axis=1), ["a", "b"])
    assert min(np.divide(scene.target.size, scene.view.size)) > 0.25
    outside = np.count_nonzero(~scene.view.contains(scene.density[0].at))
    assert 1 <= outside < 5
    assert f" {outside} row" in view_note(scene)


def test_sizes_get_no_negative_axis_and_ties_no_empty_target():
    sizes = np.random.default_rng(0).lognormal(0, 1, (2, 800))
    assert scene_of_rows(sizes, ["a", "b"]).domain.lo == (0, 0)
    sizes[:, :700] = 0
    assert min(scene_of_rows(sizes, ["a", "b"]).target.size) > 1
