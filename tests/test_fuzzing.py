"""Mangled input to every parser that the project wrote: only clear errors may come out, under a memory cap."""

import contextlib
import io
import json
import os
import random
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from support import DATA

import simplega as sg

SPICE = [
    "(",
    ")",
    "-",
    ",",
    ";",
    '"',
    " ",
    "\n",
    "0",
    "9" * 12,
    "1e308",
    "nan",
    "`",
    "?",
    "{",
    "}",
    "^",
    "²",
    "\x00",
    "é",
    "loop",
    "..",
    ":",
    "[]",
    "null",
]
KARVA = sg.Karva("+*Q", "ab", head=2, constants=(0, 1))


def mangled(text, rng):
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(text) + 1)
        stop = start + rng.choice([0, 0, 1, 1, 5])
        text = text[:start] + rng.choice([*SPICE, "", "", text[start:stop] * 3]) + text[stop:]
    return text


def targets(path):
    from simplega.problems.typed import constraints_from, variables_from
    from simplega.tables.sheet import Sheet

    def from_file(read):
        return lambda text: (
            path.write_bytes(text.encode("latin-1" if read is sg.load else "utf-8", "replace")),
            read(path),
        )

    def repacked(text):
        with (
            zipfile.ZipFile(DATA / "format_1/x_squared.zip") as sample,
            zipfile.ZipFile(buffer := io.BytesIO(), "w") as copy,
        ):
            for name in sample.namelist():
                copy.writestr(name, text if name == "run.json" else sample.read(name))
        path.write_bytes(buffer.getvalue())
        sg.load(path)

    yield (
        lambda text: str(sg.Program.parse(text, ["x"])),
        "max(2x, -sin(x)^2) / (1 + loop(3, x, acc*i)) AND NOT x <= 1e-3",
    )
    yield lambda text: sg.Program.parse_prefix(text, ["x"])(1), "(+ (* -2 x) (IF x (sin x) 1.5))"
    yield KARVA.parse, "+?a?b012{1,2,3,4,5,6,7,8,9,0}"
    yield lambda text: variables_from([text]), "x=-1.5..2*pi:0.01"
    yield lambda text: constraints_from(text, {"x": sg.Integer(0, 1)}, True), "1 <= x^2 < 3"
    yield from_file(sg.problems.read_knapsack), "3 10\n5 4\n6.5 5\n3 2\n1 1 0\n"
    yield from_file(sg.problems.read_multidimensional_knapsack), "1\n3 2 9\n4 5 6\n1 2 3\n3 2 1\n4 5\n"
    yield from_file(sg.problems.read_maxsat), "c x\np cnf 3 2\n1 -2 0\n2 3 0\n%\n0\n"
    yield from_file(lambda path: Sheet(path).table("last")), "Title\na;b;y\n1,5;x;3\n2;y;4\n"
    yield from_file(sg.load_model), (DATA / "format_1/model.json").read_text()
    yield from_file(sg.load), (DATA / "format_1/x_squared.zip").read_bytes().decode("latin-1")
    yield (
        repacked,
        json.dumps(
            json.loads(zipfile.ZipFile(DATA / "format_1/x_squared.zip").read("run.json")), separators=(",", ":")
        ),
    )


def fuzz(rounds):
    rng = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        for parse, sample in targets(Path(folder) / "input"):
            parse(sample)
            for _ in range(rounds):
                try:
                    parse(text := mangled(sample, rng))
                except Exception as error:
                    # Our own messages are plain ValueErrors that end as a sentence does.
                    if type(error) is not ValueError or not str(error).endswith((".", "?")):
                        print(f"{text[:200]!r}: {error!r}")


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is set through Linux's resource limits")
def test_only_clear_errors_come_out():
    done = subprocess.run(
        [sys.executable, __file__, "300"],
        capture_output=True,
        text=True,
        timeout=120,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


if __name__ == "__main__":
    with contextlib.suppress(ImportError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
    fuzz(int(sys.argv[1]))
