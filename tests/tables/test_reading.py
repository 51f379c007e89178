"""Tables as people really save them."""

import numpy as np
import pytest

from simplega.tables.sheet import Sheet

pytest.importorskip("pandas")
CLEAN = "Flow rate,b,y\n1.5,-2,1234.5\n0.25,4,20\n3,6,30.75\n"
EXPECTED = ([[1.5, -2], [0.25, 4], [3, 6]], [1234.5, 20, 30.75], ["Flow rate", "b"], "y")
SAME = {
    "clean": CLEAN,
    "tabs and CRLF": CLEAN.replace(",", "\t").replace("\n", "\r\n"),
    "bare CR": CLEAN.replace("\n", "\r"),
    "European": "\ufeff" + CLEAN.replace(",", ";").replace(".", ",") + ";;\n;;\n",
    "quoted decimal commas": '"Flow rate","b","y"\n"1,5","-2","1.234,5"\n"0,25","4","20"\n"3","6","30,75"\n',
    "thousands": CLEAN.replace("1234.5", '"1,234.5"'),
    "title": "Results, May 2024\n\n" + CLEAN,
    "padded title": "Results,,\nBy the lab,,\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n"),
    "spaces": CLEAN.replace(",", " , "),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "units row": CLEAN.replace("y\n", "y\nl/s,m,kg\n"),
    "row numbers": ",Flow rate,b,y\n0,1.5,-2,1234.5\n1,0.25,4,20\n2,3,6,30.75\n",
    "typographic minus": CLEAN.replace("-", "−"),
    "totals": CLEAN + "Total,8,1285.25\nAverage:,2.7,428\n\nSource: lab book 3\n",
    "thousands points": "Flow rate;b;y\n1,5;-2;1.234,5\n0,25;4;20\n3;6;30,75\n",
    "comments": "# made by the logger, v2\n# a, b, c\n" + CLEAN.replace("\n0.25", "\n# paused, then went on\n0.25"),
    "savetxt": "# " + CLEAN,
    "subtotals": "site,Flow rate,b,y\nN,1.5,-2,1234.5\nN,0.25,4,20\nN total,1.75,2,1254.5\n"
    "Mean,0.875,1,627.25\nMax Planck,3,6,30.75\nSubtotal,3,6,30.75\n",
    "blank subtotal": "site,Flow rate,b,y\nN,1.5,-2,1234.5\nN,0.25,4,20\n,1.75,2,1254.5\nS,3,6,30.75\n",
    "percent and currency": "Flow rate,b,y\n150%,-2,$1234.5\n25 %,4,$20\n300%,6,$30.75\n",
}


def read(tmp_path, text, target="Y", **options):
    (tmp_path / "table.csv").write_bytes(text.encode())
    sheet = Sheet(tmp_path / "table.csv", **options)
    X, y, names, target = sheet.table(target)
    return (X.tolist(), y.tolist(), names, target), sheet.notes


@pytest.mark.parametrize("form", SAME)
def test_the_same_table_in_other_forms(form, tmp_path):
    assert read(tmp_path, SAME[form])[0] == EXPECTED


def test_a_workbook(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in (["A title"], [], ["Flow rate", "b", "y"], [1.5, -2, 1234.5], [], ["0.25", 4, 20], [3, 6, 30.75]):
        book.active.append(row)
    book.save(tmp_path / "table.xlsx")
    X, y, *names = Sheet(tmp_path / "table.xlsx").table("y")
    assert (X.tolist(), y.tolist(), *names) == EXPECTED


@pytest.mark.parametrize(
    "text", ["1,2.5\n3,4\n", "1 2,5\n3 4\n", "  1   2.5\n  3   4\n", "M,1,2.5\nF,3,4\n", "A title\n1;2,5\n3;4\n"]
)
def test_a_first_row_of_numbers_is_data(text, tmp_path):
    assert read(tmp_path, text, "last")[0][:2] == ([[1], [3]], [2.5, 4])


def test_what_is_left_out_is_counted_and_named(tmp_path):
    table, notes = read(tmp_path, "name,a,y\nford,1,2\nfiat,,3\n\naudi,4,NA\n911,5,6\n")
    assert table[:2] == ([[1], [5]], [2, 6])
    assert notes == ["Left out 1 text column(s): name.", "Left out 2 row(s) with empty cells in a, y: row 3, 5."]


@pytest.mark.parametrize(
    "text, message",
    [
        (CLEAN.replace("y", "z"), "no target 'Y'. The columns are: Flow rate, b, z"),
        (CLEAN.replace(",4,", ",four,"), "row 3: 'four' in column 'b'"),
        (CLEAN.replace(",4,", ",inf,"), "row 3"),
        ("a;y\n1,234;2\n2,500;3\n", "--decimal"),
        ("a\ty\n1,200\t2\n1.200\t3\n", "--decimal"),
        ("a;y\n900;2\n1.050;3\n", "--decimal"),
        ("a,y\n1,5,2\n2,5,3\n", "more cells"),
        ("a,b,y\n1,2,\n3,4,\n", "is empty"),
        ("a,a,y\n1,2,3\n", "two columns named 'a'"),
        ("a,y\n1,x\n2,z\n", "holds text"),
        ("just words\n", "no table"),
        ("", "no table"),
    ],
)
def test_what_cannot_be_read_is_explained(text, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize("sign, value", [(",", 1.234), (".", 1234)])
def test_the_user_settles_an_ambiguous_comma(sign, value, tmp_path):
    assert read(tmp_path, "a;y\n1,234;2\n5;6\n", decimal=sign)[0][0] == [[value], [5]]


def test_whole_thousands_among_decimal_commas(tmp_path):
    assert read(tmp_path, "a;y\n1.200;2,5\n900;6\n")[0][0] == [[1200], [900]]


def test_savetxts_header_names_its_own_columns(tmp_path):
    np.savetxt(tmp_path / "table.txt", [[1, 2, 6], [5, 3, 9]], header="run of 3 May\na b y")
    X, y, *names = Sheet(tmp_path / "table.txt").table("y")
    assert (X.tolist(), y.tolist(), *names) == ([[1, 2], [5, 3]], [6, 9], ["a", "b"], "y")


@pytest.mark.parametrize("header", ["site,2019,2020", "2018,2019,2020", "time,10,20"])
def test_a_header_of_numbers_is_no_row(header, tmp_path):
    first = ["A", "B", "C"] if header.startswith("site") else ["0.5", "1.7", "2"]
    rows = "".join(f"{label},{row}\n" for label, row in zip(first, ["3.5,4", "1,7", "2,9"]))
    (_, y, _, target), notes = read(tmp_path, f"{header}\n{rows}", "last")
    assert (y, target) == ([4, 7, 9], header.split(",")[-1]) and "for the header" in notes[0]


def test_a_workbooks_true_numbers_are_not_read_as_text(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in (["a", "y"], [1.125, "3,5"], ["n/a", "4,5"], [2.25, 1.375]):
        book.active.append(row)
    book.save(tmp_path / "table.xlsx")
    X, y, *_ = Sheet(tmp_path / "table.xlsx").table("y")
    assert (X.tolist(), y.tolist()) == ([[1.125], [2.25]], [3.5, 1.375])


def test_an_encoding_is_taken_and_never_guessed(tmp_path):
    (tmp_path / "table.csv").write_bytes("t \u00b0C,y\n1,2\n5,3\n".encode("cp1252"))
    assert Sheet(tmp_path / "table.csv", encoding="cp1252").names == ["t \u00b0C", "y"]
    for encoding, message in (("utf-8", "not utf-8 text.*--encoding"), ("klingon", "no encoding")):
        with pytest.raises(ValueError, match=message):
            Sheet(tmp_path / "table.csv", encoding=encoding)


def test_too_many_cells_are_refused_for_what_they_are(tmp_path, monkeypatch):
    monkeypatch.setattr("simplega.tables.text_files.MAX_CELLS", 10)
    with pytest.raises(ValueError, match="limit of 10 cells"):
        read(tmp_path, CLEAN)


def test_a_column_may_have_its_own_decimal_sign_but_not_two(tmp_path):
    assert read(tmp_path, "a;y\n1.25;2,5\n1.125;6\n")[0][:2] == ([[1.25], [1.125]], [2.5, 6])
    with pytest.raises(ValueError, match="mixes decimal points and commas"):
        read(tmp_path, "a;y\n1.25;2,5\n1,5;6\n")


def test_a_long_column_with_one_late_gap_keeps_its_values(tmp_path):
    """pandas reads in pieces, and gives numbers for some and text for others."""
    (X, y, *_), _ = read(tmp_path, "a;y\n" + "1,125;2,5\n" * 270_000 + "n/a;1\n1.200;3\n")
    assert (X[0], X[-2], X[-1], len(y)) == ([1.125], [1.125], [1200], 270_001)
