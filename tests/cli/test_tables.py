"""`regress` and `predict` on the command line."""

import io
import sys

import pytest

import simplega as sg
from simplega.cli import main

pytest.importorskip("pandas")


def predicted(formula, names, table, tmp_path, capsys):
    sg.save_model(sg.Program.parse(formula, names), tmp_path / "model.json", f"x{len(names)}")
    (tmp_path / "new.csv").write_text(table)
    status = main(["predict", str(tmp_path / "model.json"), str(tmp_path / "new.csv")])
    output = capsys.readouterr()
    return output.err if status else [float(line.split(",")[1]) for line in output.out.splitlines()[1:]]


@pytest.mark.parametrize(
    "formula, names, table, message",
    [
        ("2*T", ["T"], "t,u\n1,2\n", "If 't' is meant, rename it"),
        ("`2`", ["2"], "a,b\n1,2\n", "no column"),
        ("last", ["last"], "a,b\n1,2\n", "no column"),
        ("x0", ["x0", "x1"], ",2,3\n,4,5\n", "column 1 is empty"),
        ("a", ["a"], "1,2\n3,4\n", "no header"),
    ],
)
def test_predict_never_guesses_a_column(formula, names, table, message, tmp_path, capsys):
    assert message in predicted(formula, names, table, tmp_path, capsys)


def test_predict_takes_a_word_in_another_case_and_a_file_with_no_header(tmp_path, capsys):
    assert predicted("2*mass", ["mass"], "u,MASS\n1,2\n", tmp_path, capsys) == [4]
    assert predicted("x0 - x1", ["x0", "x1"], "5,2\n9,1\n", tmp_path, capsys) == [3, 8]


def test_sympy_reads_the_export_back(tmp_path, capsys):
    sympy = pytest.importorskip("sympy")
    rows = "".join(f"{a},{b},{a * b / 2}\n" for a, b in [(2, 7), (3, 1), (9, 4), (5, 5), (7, 2), (4, 9)])
    (tmp_path / "table.csv").write_text("I,E,y\n" + rows)
    assert not main(["regress", str(tmp_path / "table.csv"), "--target", "y", "--export", "sympy"])
    assert sympy.sympify(capsys.readouterr().out.splitlines()[-1]) == 0.5 * sympy.Symbol("I") * sympy.Symbol("E")


def test_greek_names_print_on_a_western_console_and_weights_count(tmp_path, monkeypatch):
    rows = "".join(f"{x},{w},{3 * x if w else 99}\n" for x, w in [(2, 1), (3, 2), (9, 0), (5, 1), (7, 1)])
    (tmp_path / "table.csv").write_text("\u03bb,w,y\n" + rows, encoding="cp1253")
    monkeypatch.setattr(sys, "stdout", console := io.TextIOWrapper(io.BytesIO(), encoding="cp1252"))
    assert not main(["regress", str(tmp_path / "table.csv"), "--target", "y", "--weights", "w", "--encoding", "cp1253"])
    assert rb"y = 3*\u03bb" in console.buffer.getvalue().replace(b"`", b"")
