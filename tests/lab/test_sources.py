"""Where a child's symbols came from: the labels must lead to the very symbols."""

import numpy as np
import pytest
from support import regression_cases

import simplega as sg
from simplega.lab.replay.families import Families
from simplega.lab.sources import NEW, followed, marks_of
from simplega.lab.steps import all_mates, turns_of

KARVA = sg.Karva("+*-", "ab", head=4, genes=3, constants=(-9, 9))


def first_generation(space, objective=lambda x: 1, **settings):
    *_, last = sg.evolve(
        objective, space, "minimize", algorithm=sg.GA(40, sg.Tournament(1), **settings), generations=1, seed=1
    )
    return last


def marks_after(space, operator):
    breeding = first_generation(space, variation=operator, elitism=0).breeding
    marks = marks_of(followed(list(turns_of(breeding)), space), np.arange(40))
    return [row.tobytes().decode() for row in marks], breeding.steps[0].choices


def test_order_crossovers_mark_their_segment():
    for crossover, inside in ((sg.OrderCrossover(), "-"), (sg.PartiallyMapped(), "m")):
        marks, cuts = marks_after(sg.Permutation(9), crossover)
        for own, (start, stop) in zip(marks, cuts.repeat(2, axis=0)):
            assert own[start:stop] == inside * (stop - start) and inside not in own[:start] + own[stop:]


@pytest.mark.parametrize(
    ("mutation", "ends", "between"),
    [
        (sg.InversionMutation, "nn", "n"),
        (sg.ScrambleMutation, "nn", "n"),
        (sg.SwapMutation, "nn", "-"),
        (sg.InsertMutation, "sn", "s"),
    ],
)
def test_order_mutations_are_told_apart(mutation, ends, between):
    marks, choices = marks_after(sg.Permutation(9), mutation())
    for own, (one, other, *_) in zip(marks, choices):
        first, last = sorted([one, other])
        assert own[one] + own[other] == ends and set(own[first + 1 : last]) <= {between}
        assert set(own[:first] + own[last + 1 :]) <= {"-"}


def test_every_label_of_gep_leads_to_its_symbol_in_a_parent_that_is_credited():
    busy = sg.gep.gep_operators(KARVA, None, 0.8, 0.8, 0.8, 0.5, 0.5, 0.5, 0.5, 0.05)
    breeding = first_generation(KARVA, variation=busy, elitism=0).breeding
    labels, pool = followed(list(turns_of(breeding)), KARVA), breeding.parents.genomes[breeding.picks]
    is_old = labels != NEW
    assert (pool.ravel()[labels] == breeding.children.genomes)[is_old].all() and 0.7 < is_old.mean() < 1
    for child, mates in enumerate(all_mates(breeding.steps, 40, indirect=True)):
        assert set(labels[child][is_old[child]] // KARVA.width) <= {child, *mates}


def test_a_constant_has_the_colour_of_the_array_that_it_came_from():
    generation = first_generation(KARVA, regression_cases().error(), variation=sg.NPoint(2), elitism=0)
    breeding = generation.breeding
    families = Families(generation, KARVA, list(turns_of(breeding))).frame()["families"]["children"]
    seen = set()
    for child, program, (drawn, *_) in zip(range(40), breeding.children.x, families):
        own, mates = KARVA.arrays(breeding.parents.genomes[breeding.picks[[child, child ^ 1]]])
        for node, mark in zip(program.nodes, drawn["marks"].ljust(program.size, "-")):
            if isinstance(node, float) and (node in own) != (node in mates):
                assert mark == ("-" if node in own else "m")
                seen.add(mark)
    assert seen == {"-", "m"}


def test_a_trace_names_every_mate_and_its_page_has_a_title(tmp_path):
    trace = sg.lab.Trace()
    twice = sg.GA(4, variation=[sg.NPoint(1), sg.NPoint(2)], elitism=0)
    sg.minimize(regression_cases().error(), KARVA, algorithm=twice, generations=1, watch=trace, seed=1)
    assert trace.tables[1]["mate"] == ["2, then 2", "1, then 1", "4, then 4", "3, then 3"]
    trace.write(tmp_path / "trace.html")
    assert "<title>" in (page := (tmp_path / "trace.html").read_text()) and 'name="viewport"' in page
