"""Goldberg's hand simulation and Michalewicz's worked examples. His f values hold to 1e-4."""

import csv

import numpy as np
import pytest
from support import DATA

import simplega as sg

FIRST = ["01101", "11000", "01000", "10011"]
BOOK = list(csv.DictReader((DATA / "michalewicz_population.csv").read_text().splitlines()))
SPINS = [
    0.513870,
    0.175741,
    0.308652,
    0.534534,
    0.947628,
    0.171736,
    0.702231,
    0.226431,
    0.494773,
    0.424720,
    0.703899,
    0.389647,
    0.277226,
    0.368071,
    0.983437,
    0.005398,
    0.765682,
    0.646473,
    0.767139,
    0.780237,
]


def michalewicz(**choices):
    problem = sg.problems.michalewicz_2d()
    return sg.lab.worked_generation(problem.objective, problem.space, [row["bits"] for row in BOOK], **choices).tables


def test_the_x_squared_generation():
    selection, offspring, totals = sg.lab.worked_generation(
        lambda x: x**2, sg.Integer(0, 31), FIRST, picks=[1, 2, 2, 4], cuts=[4, 2], flips=[]
    ).tables
    assert selection["x"] == [13, 24, 8, 19] and selection["f"] == [169, 576, 64, 361]
    assert selection["probability"] == pytest.approx([0.144, 0.492, 0.055, 0.309], abs=5e-4)
    assert selection["expected"] == pytest.approx([0.58, 1.97, 0.22, 1.23], abs=5e-3)
    assert selection["actual"] == [1, 2, 0, 1]
    assert offspring["mate"] == [2, 1, 4, 3] and offspring["offspring"] == ["01100", "11001", "11011", "10000"]
    assert totals.rows == [["before", 1170, 292.5, 576], ["after", 1754, 438.5, 729]]


@pytest.mark.parametrize(
    "bits, x, f",
    [
        ("1000101110110101000111", 0.637197, 1.586347),
        ("0000001110000000010000", -0.958973, 0.078877),
        ("1110000000111111000101", 1.627888, 2.250650),
        ("1110100000111111000101", 1.721638, -0.082257),
        ("1111001101000100000101", 1.850773, 2.850227),
    ],
)
def test_michalewicz_decodings(bits, x, f):
    problem = sg.problems.michalewicz_1d()
    assert problem.space.decode(bits) == pytest.approx(x, abs=1e-6)
    assert problem.objective(problem.space.decode(bits)) == pytest.approx(f, abs=1e-4)


def test_michalewicz_first_population_and_wheel():
    selection, offspring, totals = michalewicz(spins=SPINS, seed=0)
    assert np.array(selection["x"]) == pytest.approx(
        np.array([[float(row["x1"]), float(row["x2"])] for row in BOOK]), abs=1e-6
    )
    assert selection["f"] == pytest.approx([float(row["fitness"]) for row in BOOK], abs=1e-4)
    assert totals["sum"][0] == pytest.approx(387.776822, abs=1e-4)
    # The book prints 3 and 10 for the tenth and seventeenth, which its own numbers do not give.
    assert offspring["parent"] == [11, 4, 7, 11, 19, 4, 15, 5, 11, 10, 15, 9, 6, 8, 20, 1, 15, 13, 15, 16]


def test_michalewicz_second_generation():
    pool = [11, 4, 7, 11, 19, 4, 15, 5, 11, 3, 15, 9, 6, 8, 20, 1, 10, 13, 15, 16]
    # The book names bit 602, and its result has 603 flipped.
    *_, totals = michalewicz(picks=pool, cuts={(2, 11): 9, (13, 18): 20}, flips=[112, 349, 418, 429, 603])
    assert [totals["sum"][1], totals["maximum"][1]] == pytest.approx([447.049688, 33.351874], abs=1e-4)


@pytest.mark.parametrize(
    "pattern, count, fitness, copies, after_crossover",
    [("1****", 2, 468.5, 3.20, 3.20), ("*10**", 2, 320, 2.19, 1.64), ("1***0", 1, 576, 1.97, 0)],
)
def test_goldbergs_schemata(pattern, count, fitness, copies, after_crossover):
    population = sg.maximize(
        lambda x: x**2, sg.Integer(0, 31), algorithm=sg.GA(4), initial=FIRST, generations=0
    ).population
    schema = sg.lab.Schema(pattern)
    assert (schema.matches(population).sum(), schema.fitness(population)) == (count, fitness)
    assert [schema.bound(population), schema.bound(population, 1)] == pytest.approx([copies, after_crossover], abs=5e-3)


def test_michalewicz_schemata():
    measures = [
        (schema.order, schema.defining_length)
        for schema in map(sg.lab.Schema, ["***001*110", "****00**0*", "11101**001", "***"])
    ]
    assert measures == [(6, 6), (3, 4), (8, 9), (0, 0)]
    population = (
        sg.problems.michalewicz_2d()
        .solve(algorithm=sg.GA(20), initial=[row["bits"] for row in BOOK], generations=0)
        .population
    )
    schema = sg.lab.Schema("****111" + "*" * 26)
    assert (np.flatnonzero(schema.matches(population)) + 1).tolist() == [13, 15, 16]
    assert [schema.bound(population), schema.bound(population, 0.25)] == pytest.approx(
        [3 * 1.396751, 3 * 1.374927], abs=1e-4
    )
