"""Ferreira's printed chromosomes, scores and operator examples."""

import itertools

import numpy as np
import pytest
from support import DATA, run_on

import simplega as sg
from simplega import gep
from simplega.gep.operators import Insertions

V = sg.Cases(*np.loadtxt(DATA / "ferreira_v_function.csv", delimiter=",", skiprows=1).T)
V_FITNESS = V.selection_range(100, relative=True, precision=0.01)
QUARTIC = sg.Karva("+-*/", "a", head=6, genes=3)
N = np.arange(1.0, 11)
SEQUENCE = [15, 129, 547, 1593, 3711, 7465, 13539, 22737, 35983, 54321]


def test_the_model_with_constants():
    arrays = [
        [0.565, 0.203, 0.613, 0.219, 0.28, 0.25, 0.48, 0.427, 0.821, 0.127],
        [0.031, 0.046, 0.696, 0.643, 0.528, 0.417, 0.978, 0.811, 0.637, 0.988],
        [0.515, 0.466, 0.254, 0.219, 0.425, 0.942, 0.306, 0.619, 0.821, 0.262],
        [0.595, 0.547, 0.525, 0.219, 0.297, 0.387, 0.508, 0.695, 0.728, 0.415],
    ]
    karva = sg.Karva("+-*/LEK~SC", "a", head=6, genes=4, constants=(-1, 1))
    model = karva.parse("L*~*+/aa?a??a2132990 E-+-*?aaaaaaa7332660 ~Saaa+??aa??a9109969 ~SSaES?????aa5420661", arrays)
    assert karva.length == 80 and karva.parse(model.chromosome) == model
    assert V.r_square()(model) == pytest.approx(0.9999439, abs=5e-8)
    assert V_FITNESS(model) == pytest.approx(1975.5885, abs=1e-4)


def test_the_five_gene_model():
    model = sg.Karva("+-*/LEK~SC", "a", head=6, genes=5).parse(
        "+L+*a~aaaaaaa *aCK+/aaaaaaa *S*C~Caaaaaaa *~CEC-aaaaaaa S*SC+/aaaaaaa"
    )
    assert V_FITNESS(model) == pytest.approx(1991.887, abs=5e-4) and V.r_square()(model) == pytest.approx(
        0.99992182, abs=5e-9
    )


def test_the_scored_generation():
    scored = {
        "/-*aaaaaaaaaa-//+*+aaaaaaa-+/+aaaaaaaaa": 301.4673, "+-*/*+aaaaaaa+//*/-aaaaaaa-/-/a*aaaaaaa": 325.2932,
        "++***-aaaaaaa-++*-*aaaaaaa+a-+-*aaaaaaa": 355.1831, "+/++-aaaaaaaa*--aa+aaaaaaa--+/a/aaaaaaa": 0,
        "-+*a+*aaaaaaa/a/-+aaaaaaaa+//-/*aaaaaaa": 0, "*a+*/*aaaaaaa*-/-+*aaaaaaa-++a/*aaaaaaa": 495.0576,
        "/**a-aaaaaaaa++-++-aaaaaaa-**aaaaaaaaaa": 310.66,
    }  # fmt: skip
    a = np.array([2.455, -9.4326, -6.6773, 1.2794, -3.8569, 1.5304, -6.0212, 3.0407, 5.9687, -2.2792])
    fitness = sg.Cases(a, a**4 + a**3 + a**2 + a).selection_range(100, precision=0.01)
    population = sg.maximize(fitness, QUARTIC, algorithm=sg.GA(7), initial=list(scored), generations=0).population
    assert population.objective == pytest.approx(list(scored.values()), abs=1e-4)
    assert [fitness(QUARTIC.parse(text)) for text in scored] == pytest.approx(list(scored.values()), abs=1e-4)


def test_the_printed_solutions():
    assert QUARTIC.parse("**-*a+aaaaaaa ++**a*aaaaaaa *+-a/aaaaaaaa").predict(N) == pytest.approx(
        N**4 + N**3 + N**2 + N
    )
    assert sg.Karva("+-*/", "a", head=6).parse("*++/**aaaaaaa").predict(N) == pytest.approx(N**4 + N**3 + N**2 + N)
    seven = "*a/+a*aaaaaaa **-/**aaaaaaa **+++*aaaaaaa +-+a/*aaaaaaa *a*-a+aaaaaaa -+++-+aaaaaaa +*/*/+aaaaaaa"
    assert sg.Karva("+-*/", "a", head=6, genes=7).parse(seven).predict(N) == pytest.approx(SEQUENCE)


def test_constants_are_taken_breadth_first():
    text = """
        -??*a-*aaa?a?aa26696253 {3 1 0 0 3 3 2 2 2 3}  *-aa-a-???a?aaa73834168 {0 1 2 3 1 3 0 0 1 3}
        +a??-+??aaaa?aa43960807 {1 2 1 3 3 2 2 2 1 3}  *a***+aa?a??aaa20546809 {3 0 1 3 0 2 2 2 2 0}
        *a***+aa?aa?aaa34722724 {2 3 3 2 1 3 0 0 2 3}  *a*++*+?aa??a?a54218512 {1 3 3 1 0 0 2 0 0 2}
        +a*?a*-a?aaa??a94759218 {3 0 0 2 1 1 3 1 3 2}  +-?a*a??a?aa??a69085824 {2 2 3 1 3 1 0 0 1 0}"""
    assert sg.Karva("+-*", "a", head=7, genes=8, constants=[0, 1, 2, 3]).parse(text).predict(N).tolist() == SEQUENCE


def test_the_multiplexer_is_linked_by_if_in_threes():
    X = np.array(list(itertools.product([0, 1], repeat=11)))
    cases = sg.Cases(X, X[np.arange(2048), 3 + X[:, :3] @ [4, 2, 1]])
    karva = sg.Karva("", "abc12345678", head=1, genes=27, link="IF")
    result = sg.maximize(cases.boolean_threshold(), karva, initial=["3652bb5bbba4c87c43bcca62a51"], seed=1)
    assert (result.value, result.generation) == (2048, 0)


@pytest.mark.parametrize(
    "head, genes, operator, choices, before, after",
    [
        (
            8,
            2,
            gep.ISTransposition(),
            Insertions(*np.array([[3], [3], [20]])),
            ["-aba+Q-baabaabaab Q*+*+-/aababbaaaa"],
            ["-aba+Q-baabaabaab Q*+a+Q*+ababbaaaa"],
        ),
        (
            8,
            2,
            gep.RISTransposition(),
            Insertions(*np.array([[3], [3], [0]])),
            ["*-bQ/++/babbabbba //Q*baa+bbbabbbbb"],
            ["Q/+*-bQ/babbabbba //Q*baa+bbbabbbbb"],
        ),
        (
            4,
            3,
            gep.GeneTransposition(),
            np.array([1]),
            ["*a-*abbab -QQ/aaabb Q+abababb"],
            ["-QQ/aaabb *a-*abbab Q+abababb"],
        ),
        (
            4,
            2,
            sg.NPoint(1),
            np.array([[3]]),
            ["-b+Qbbabb /aQbbbaab", "/-a/ababb -ba-abaaa"],
            ["-b+/ababb -ba-abaaa", "/-aQbbabb /aQbbbaab"],
        ),
        (
            5,
            2,
            sg.NPoint(2),
            np.array([[7, 14]]),
            ["+*a*bbcccac *baQ*acabab", "*cbb+cccbcc ++**bacbaab"],
            ["+*a*bbccbcc ++*Q*acabab", "*cbb+ccccac *ba*bacbaab"],
        ),
        (
            4,
            3,
            gep.GeneRecombination(),
            np.array([1]),
            ["/aa-abaaa /a*bbaaab /Q*+aaaab", "/-*/abbab Q+aQbabaa -Q/Qbaaba"],
            ["/aa-abaaa Q+aQbabaa /Q*+aaaab", "/-*/abbab /a*bbaaab -Q/Qbaaba"],
        ),
    ],
)
def test_the_printed_operator_examples(head, genes, operator, choices, before, after):
    karva = sg.Karva("+-*/Q", "abc", head=head, genes=genes)
    assert [*map(karva.text, operator.apply(karva.encode_each(before), choices, karva))] == after


@pytest.mark.parametrize("link, value", [("+", 18), ("*", 162), ("-", 0)])
def test_linking(link, value):
    assert sg.Karva("+*", "x", head=1, genes=3, link=link).parse("*xx xxx +xx")(3) == value


@pytest.mark.parametrize("link, genes", [("+", 1), ("*", 4), ("IF", 5)])
def test_operators_keep_chromosomes_valid_and_batches_agree_with_single_programs(link, genes, rng):
    karva, X = (sg.Karva("+-*SI", "ab", head=4, genes=genes, link=link, constants=(-1, 1)), rng.uniform(-1, 1, (5, 2)))
    run, genomes = run_on(karva), karva.random(30, rng)
    for variation in gep.gep_operators(karva, constant_mutation=0.1):
        operator = getattr(variation, "operator", variation)
        children = operator.apply(genomes.copy(), operator.draw(genomes, run), karva)
        assert (children != genomes).any() and (karva.encode_each(map(karva.text, children)) == children).all()
        programs, genomes = karva.decode_all(children), children
        assert programs.predict(X) == pytest.approx(np.array([program.predict(X) for program in programs]))
        assert programs.sizes.tolist() == [program.size for program in programs]


def test_arrays_travel_with_their_genes(rng):
    karva = sg.Karva("+*", "a", head=3, genes=3, constants=(-1, 1))
    genomes = karva.random(20, rng)
    for operator in (gep.GeneTransposition(), gep.GeneRecombination()):
        children = operator.apply(genomes.copy(), operator.draw(genomes, run_on(karva)), karva)
        assert sorted(" ".join(map(karva.text, children)).split()) == sorted(" ".join(map(karva.text, genomes)).split())


def test_transposition_respects_roots_and_tails(rng):
    karva = sg.Karva("+-*/", "ab", head=5, genes=2)
    genomes, run = karva.random(300, rng), run_on(karva)
    before = karva.symbols(genomes)
    inserted, rooted = (
        karva.symbols(each.apply(genomes.copy(), each.draw(genomes, run), karva))
        for each in (gep.ISTransposition(), gep.RISTransposition())
    )
    assert (inserted[..., 0] == before[..., 0]).all() and (inserted[..., 5:] == before[..., 5:]).all()
    assert (rooted[..., 0][(rooted != before).any(axis=2)] < 4).all() and (rooted[..., 5:] == before[..., 5:]).all()


def test_an_error_anywhere_is_fatal_and_each_case_is_floored():
    cases, karva = sg.Cases([1.0, 2], [0.5, 500]), sg.Karva("/-", "a", head=5)
    assert cases.selection_range(100)(karva.parse("aaaaaaaaaaa")) == 99.5
    assert cases.selection_range(100)(karva.parse("/a/a-aaaaaa")) == 0  # a / (a / 0) is 0 in floating point.
    with pytest.raises(ValueError, match="relative=False"):
        sg.Cases([1, 2], [1, 0]).selection_range(100, relative=True)


def test_the_boolean_threshold():
    cases, karva = sg.Cases([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1]), sg.Karva("AOD", "pq", head=1)
    assert [cases.boolean_threshold()(karva.parse(text)) for text in ("Apq", "Opq", "Dpq")] == [4, 2, 1]
    assert cases.boolean_threshold(0.75, 0)(karva.parse("Opq")) == 0


def test_the_quartic_is_solved_by_the_textbook_settings():
    fitness = sg.Cases(N, N**4 + N**3 + N**2 + N).selection_range(100, precision=0.01)
    assert all(sg.maximize(fitness, QUARTIC, algorithm=sg.GA(), seed=seed).value == 1000 for seed in range(5))


@pytest.mark.parametrize("text, message", [("+aa", "3 gene"), ("+aaaaa+aaaaaa" * 3, "Position 6 of gene 0")])
def test_bad_chromosomes_are_explained(text, message):
    with pytest.raises(ValueError, match=message):
        QUARTIC.parse(text)
