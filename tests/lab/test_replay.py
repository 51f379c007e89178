"""The replay page, in a real browser."""

import re

import numpy as np
import pytest
from support import column, regression_cases

import simplega as sg


@pytest.fixture
def replay(page, tmp_path):
    """Makes a run and opens its page, which may ask for nothing else."""
    asked = []
    page.on("request", lambda request: request.url.startswith(("file:", "data:", "blob:")) or asked.append(request.url))

    def open_run(problem, title="A run", draw=None, **options):
        generations = []
        problem.solve(
            watch=[sg.lab.Replay(tmp_path / "run.html", title, draw=draw), generations.append], seed=1, **options
        )
        return open_page(), generations

    def open_page():
        page.goto((tmp_path / "run.html").as_uri())
        page.wait_for_selector("#members td")
        return page

    open_run.page = open_page

    yield open_run
    assert not asked


def test_the_keyboard_steps_through_what_really_happened(replay):
    page, generations = replay(
        sg.problems.michalewicz_1d(), algorithm=sg.GA(6, mutation=sg.BitFlip(0.05)), generations=4
    )
    breeding = generations[1].breeding
    assert column(page, "chromosome") == generations[0].population.bits and page.locator("#dots circle").count() == 6
    page.keyboard.press("ArrowRight")
    assert page.locator("#wheel path").count() == 6 and column(page, "picked") == [
        str((breeding.picks == row).sum()) for row in range(6)
    ]
    page.keyboard.press("ArrowRight")
    assert column(page, "parent") == [str(pick + 1) for pick in breeding.picks] and len(column(page, "spin")) == 6
    page.keyboard.press("ArrowRight")
    cuts = breeding.steps[0].choices[:, 0]
    assert [len(text) for text in page.locator("#members .mate").all_inner_texts()] == (22 - cuts).repeat(2).tolist()
    page.keyboard.press("ArrowRight")
    assert len("".join(page.locator("#members .flip").all_inner_texts())) == len(breeding.steps[1].choices)
    page.keyboard.press("ArrowRight")
    assert column(page, "chromosome") == generations[1].population.bits
    page.keyboard.press("End")
    page.keyboard.press("ArrowDown")
    row, line = 0, []
    for generation in reversed(generations):
        line.append(f"{generation.population.x[row]:.7g}")
        row = generation.breeding.picks[row] if generation.breeding else None
    assert column(page, "x", "ancestry") == line


def test_playing_scrubbing_and_clicking(replay):
    page, _ = replay(sg.problems.g08(), algorithm=sg.GA(10, elitism=1), generations=5)
    page.click("#play")
    page.locator("#status", has_text="Generation 2").wait_for()
    page.click("#play")
    page.locator("#scrub").fill("4")
    page.click("[data-row='0']")
    assert "Generation 4" in page.inner_text("#status") and column(page, "origin")[0].startswith("survivor")


@pytest.mark.parametrize("length", [33, 1000])
def test_100_by_200_is_whole_and_small(replay, tmp_path, length):
    page, _ = replay(sg.problems.onemax(length), algorithm=sg.GA(100, crossover=sg.Uniform()), generations=200)
    assert (tmp_path / "run.html").stat().st_size < 3e6 and page.get_attribute("#scrub", "max") == "200"
    assert page.is_hidden("#notice") == (length == 33)


def test_a_larger_run_says_that_it_was_thinned(replay):
    page, generations = replay(sg.problems.onemax(10), algorithm=sg.GA(130), generations=301)
    assert "of 302 generations" in page.inner_text("#notice") and "first 120" in page.inner_text("#notice")
    page.keyboard.press("End")
    assert column(page, "chromosome")[:119] == generations[-1].population.bits[:119]
    endings = set()
    for _ in range(6):
        page.keyboard.press("ArrowDown")
        endings.add(page.inner_text("#ancestry-ending"))
    assert all("The line" in ending for ending in endings) and any("does not hold" in ending for ending in endings)


def test_programs_fit_a_phone_and_text_stays_text(replay):
    title = "</script><img src=x onerror=alert(1)>"
    problem = sg.Problem("trees", lambda program: program.size, sg.Trees(["+"], ["<b>a</b>"]))
    page, _ = replay(problem, title, algorithm=sg.GA(8), generations=2)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.inner_text("h1") == title and "<b>a</b>" in page.inner_text("#members")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page, _ = replay(sg.Problem("gep", regression_cases().error(), sg.Karva("+*", "ab")), generations=2)
    for _ in range(3):
        page.click("#forward")
    assert "redraw position" in page.inner_text("#members")


def phase(page, name, generation=None):
    if generation is not None:
        page.locator("#scrub").fill(str(generation))
    page.locator("#phases button", has_text=name).click()


def test_slices_have_the_area_of_their_chances(replay):
    page, generations = replay(sg.problems.onemax(60), algorithm=sg.GA(300, sg.Tournament(4)), generations=1)
    phase(page, "Select", 1)
    shares = page.evaluate("""() => {
        const points = Array.from({length: 2000}, (_, at) =>
            new DOMPoint(60 * Math.sin(at * Math.PI / 1000), 60 * Math.cos(at * Math.PI / 1000)));
        return [...document.querySelectorAll("#wheel path")]
            .map((path) => points.filter((point) => path.isPointInFill(point)).length / 2000);
    }""")
    chances = sg.Tournament(4).probabilities(generations[1].breeding.fitness)
    assert sum(shares) == pytest.approx(1, abs=0.02) and max(shares[:-1]) < chances.max() + 0.002
    assert "the other 180" in page.text_content("#wheel") and "spins no wheel" in page.inner_text("#wheel-caption")


def test_whole_numbers_are_exact_and_few_strings_are_large(replay):
    page, generations = replay(
        sg.Problem("x", lambda x: x * x, sg.Integer(0, 2**24), "maximize"), algorithm=sg.GA(4), generations=1
    )
    xs = generations[0].population.x
    assert column(page, "x") == [*map(str, xs)] and [f.split()[0] for f in column(page, "f")] == [
        str(x * x) for x in xs
    ]
    page, _ = replay(sg.problems.x_squared(), algorithm=sg.GA(4), generations=1)
    assert page.evaluate("parseFloat(getComputedStyle(members).fontSize)") > 28


def test_each_step_has_its_own_name(replay):
    knapsack = sg.problems.random_knapsack(20)
    page, _ = replay(
        knapsack, algorithm=sg.GA(20, mutation=sg.BitFlip(0)), repair=knapsack.greedy_repair(), generations=1
    )
    phase(page, "Mutate", 1)
    assert not page.locator("#members .flip").count()
    phase(page, "Repair")
    assert page.locator("#members .flip").count()
    page, _ = replay(sg.problems.michalewicz_1d(), generations=1)
    phase(page, "Differential", 1)
    assert page.locator("#phases button").all_inner_texts() == ["Select", "Pool", "Differential", "Replace"]
    assert "flipped" not in page.inner_text("#caption")


def test_the_infeasible_and_the_unfinished_are_marked(replay):
    never = sg.Constraint(lambda x: np.nan if x % 2 else x, lower=99)
    page, _ = replay(
        sg.Problem("x", float, sg.Integer(0, 31), constraints=[never]), algorithm=sg.GA(10), max_evaluations=25
    )
    assert "undefined" in column(page, "violation") and page.locator("#dots circle.infeasible").count() == 10
    assert page.locator("#curves circle.infeasible").count() == 2 and "(infeasible)" in page.inner_text("#status")
    page.keyboard.press("End")
    page.keyboard.press("b")
    assert "before generation 2 was whole" in page.inner_text("#caption")
    assert column(page, "gen.", "ancestry") == ["1", "0"] and column(page, "feasible", "ancestry") == ["no", "no"]


def test_the_best_is_found_beyond_the_rows_shown_and_focus_returns(replay):
    page, (generation,) = replay(sg.problems.onemax(200), algorithm=sg.GA(2000), generations=0)
    page.click("#best-ever")
    number = str(generation.population.objective.argmax() + 1)
    assert page.inner_text("tr.best button") == number and column(page, "#", "ancestry") == [number]
    page.click("#forget")
    assert page.evaluate("document.activeElement.textContent") == number
    page.set_viewport_size({"width": 800, "height": 700})
    page.focus("#phases button")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    page.wait_for_function("() => members.parentElement.scrollLeft > 0")


@pytest.mark.parametrize(
    "space",
    [sg.Trees(["+", "*"], ["a", "b"], initial_depth=(2, 3)), sg.Karva("+*", "ab", head=3)],
    ids=["trees", "gep"],
)
def test_a_program_is_drawn_with_its_parents_and_what_they_exchanged(replay, space):
    algorithm = sg.GA(
        8, crossover=sg.NPoint(1) if space.length else sg.gp.SubtreeCrossover(), crossover_rate=1, mutation=None
    )
    page, generations = replay(
        sg.Problem("programs", regression_cases().error(), space), algorithm=algorithm, generations=1
    )
    breeding = generations[1].breeding
    phase(page, "Cross", 1)
    for row, child in enumerate(breeding.children.x[:4]):
        page.click(f"[data-row='{row}']")
        mother, father, drawn = page.locator("#family figure").all()
        assert drawn.locator(".node").count() == child.size and drawn.locator("code").inner_text() == str(child)
        assert mother.locator("code").inner_text() == str(breeding.parents.x[breeding.picks[row]])
        if space.length:
            assert column(page, "expression")[row] == str(child)
            assert drawn.locator(".from-mate").count() == sum(
                at >= breeding.steps[0].choices[row // 2, 0] for at in range(child.size)
            )
        else:
            assert (
                drawn.locator(".from-mate").all_text_contents()
                == father.locator(".from-mate").all_text_contents()
                != []
            )
            assert (
                mother.locator(".node:not(.lost)").all_text_contents()
                == drawn.locator(".node:not(.from-mate)").all_text_contents()
            )


def test_a_second_run_replaces_the_first_and_ctrl_c_writes_the_page(replay, tmp_path):
    def objective(bits, calls=[]):  # noqa: B006
        calls.append(1)
        if len(calls) > 40 + 14:
            raise KeyboardInterrupt
        return sum(bits)

    film = sg.lab.Replay(tmp_path / "run.html")
    sg.maximize(objective, sg.Bits(8), algorithm=sg.GA(4), generations=9, watch=film)
    with pytest.raises(KeyboardInterrupt):
        sg.maximize(objective, sg.Bits(8), algorithm=sg.GA(4), generations=9, watch=film)
    page = replay.page()
    assert page.get_attribute("#scrub", "max") == "2" and "broken off" in page.inner_text("#notice")


def test_a_worked_generation_plays_inside_a_notebook(browser):
    film, first = sg.lab.Replay(), ["01101", "11000", "01000", "10011"]
    sg.lab.worked_generation(
        lambda x: x**2, sg.Integer(0, 31), first, picks=[1, 2, 2, 4], cuts=[4, 2], flips=[], watch=film
    )
    page = browser.new_page()
    page.set_content(film._repr_html_())
    inner = page.frame_locator("iframe")
    inner.locator("#members td").first.wait_for()
    for _ in range(3):
        inner.locator("#forward").click()
    assert inner.locator("[data-column='after crossover']").all_inner_texts() == ["01100", "11001", "11011", "10000"]
    page.close()


def test_the_map_shows_the_chosen_tour_before_and_after_each_operator(replay, rng):
    algorithm = sg.GA(6, crossover_rate=1, mutation=sg.InversionMutation(1), elitism=0)
    page, generations = replay(sg.problems.salesman(rng.random((9, 2))), algorithm=algorithm, generations=1)
    breeding = generations[1].breeding
    pool, (crossover, inversion) = breeding.parents.genomes[breeding.picks], breeding.steps

    def drawn():
        joins = [tour.locator(".join").all() for tour in page.locator(".tour").all()]
        return [[int(join.get_attribute("data-join").split(",")[0]) for join in own] for own in joins]

    phase(page, "Cross", 1)
    page.click("[data-row='2']")
    before, mate, crossed = drawn()
    start, stop = crossover.choices[1]
    assert [before, mate] == pool[2:4].tolist()
    assert page.locator("#members tr:nth-child(3) .own").inner_text().split() == [*map(str, before[start:stop])]
    phase(page, "Mutate")
    first, last = sorted(inversion.choices[2])
    assert drawn() == [crossed, breeding.children.genomes[2].tolist()]
    assert page.locator("#members .flip").nth(2).inner_text().split() == [*map(str, crossed[first : last + 1][::-1])]
    assert f"reverse positions {first + 1} to {last + 1}" in page.inner_text("#family")
    assert page.locator(".tour").last.locator("text").count() == 9 and page.locator(".tour rect").count() == 2


def test_the_choice_follows_an_individual_through_the_phases_and_back_along_its_line(replay):
    limit = sg.Constraint(lambda program: program.size, upper=9)
    problem = sg.Problem(
        "gep", regression_cases().error(), sg.Karva("+*-", "ab", 8, 3, constants=(-1, 1)), "minimize", [limit]
    )
    page, generations = replay(problem, algorithm=sg.GA(12), generations=3)
    breeding = generations[3].breeding
    row = int(breeding.survivors.argmax())
    child = breeding.survivors[row] - 12
    page.keyboard.press("End")
    page.click(f"[data-row='{row}']")
    for name, number in (("Select", breeding.picks[child]), ("Cross", child), ("Replace", row)):
        phase(page, name)
        assert page.inner_text("#members [aria-pressed=true]") == str(number + 1)
    assert page.evaluate(
        "pane => pane.scrollWidth <= pane.clientWidth", page.query_selector("#ancestry-panel .scroller")
    )
    genes = page.locator("#members code").first
    assert genes.evaluate("code => new Set([...code.getClientRects()].map((line) => line.top)).size") == 3
    assert len({*map(len, genes.inner_text().splitlines())}) == 1
    assert len(column(page, "feasible", "ancestry")) == 4 and not re.search(r"\.\d{8}", page.inner_text("#family"))
    page.locator("#ancestry button").nth(1).click()
    assert "Generation 2" in page.inner_text("#status")
    assert page.inner_text("#members [aria-pressed=true]") == str(breeding.picks[child] + 1)


def test_a_long_string_shows_its_cut_and_gene_operators_show_values(replay):
    problem = sg.problems.rastrigin(2)
    page, generations = replay(problem, algorithm=sg.GA(30, crossover_rate=1, mutation=sg.Gaussian(1)), generations=1)
    breeding = generations[1].breeding
    cuts, pool = breeding.steps[0].choices[:, 0], [breeding.parents.bits[pick] for pick in breeding.picks]
    phase(page, "Cross", 1)
    taken = page.locator("#members .mate").all_inner_texts()
    assert cuts.max() > 80 and len(taken) == 30
    assert all(pool[row ^ 1][cuts[row // 2] :].startswith(bits) for row, bits in enumerate(taken))
    phase(page, "Mutate")
    assert column(page, "after mutation") == [" ".join(f"{each:.7g}" for each in x) for x in breeding.children.x]


def test_select_shows_the_fitness_and_the_header_waits_for_the_children(replay):
    limit = sg.Constraint(lambda x: x, upper=700)
    algorithm = sg.GA(6, sg.Tournament(2), mutation=sg.BitFlip(0.2), penalty=sg.Penalty("linear", 2))
    page, generations = replay(
        sg.Problem("x", int, sg.Integer(0, 1023), "maximize", [limit]), algorithm=algorithm, generations=9
    )
    now = next(each for each in generations[1:] if each.best.generation == each.number)
    before = generations[now.number - 1]
    phase(page, "Select", now.number)
    assert column(page, "fitness") == [str(x - 2 * max(x - 700, 0)) for x in before.population.x]
    for name, known in (("Select", before), ("Cross", before), ("Mutate", now), ("Replace", now)):
        phase(page, name)
        assert page.inner_text("#status").endswith(
            f"{known.evaluations} evaluations \u00b7 best ever {known.best.value}"
        )


def test_a_thinned_run_keeps_the_generation_of_its_best(replay):
    page, generations = replay(sg.problems.onemax(60), algorithm=sg.GA(4, mutation=sg.BitFlip(0.5)), generations=1100)
    best = generations[-1].best
    page.click("#best-ever")
    assert best.generation % 8 and f"Generation {best.generation} " in page.inner_text("#status")
    assert column(page, "chromosome", "ancestry")[0] == best.bits


def test_a_restart_a_lost_best_and_a_space_searched_whole_are_named(replay):
    algorithm = sg.GA(8, sg.Tournament(8), mutation=None, improver=sg.Restart())
    page, _ = replay(sg.problems.onemax(12), algorithm=algorithm, generations=11)
    for number in (9, 10, 11):
        phase(page, "Replace", number)
        assert ("a restart has replaced" in page.inner_text("#caption")) == (number == 10)
    page, _ = replay(sg.problems.x_squared())
    page.keyboard.press("End")
    assert "all 32 solutions" in page.inner_text("#caption")

    def glimpse(population, run):
        run.evaluate(run.space.encode_each([999]))
        return population

    page, _ = replay(
        sg.Problem("x", int, sg.Integer(0, 999), "maximize"), algorithm=sg.GA(4, improver=glimpse), generations=1
    )
    assert "The best ever, 999, is in no population" in page.inner_text("#notice")


def test_draw_gets_each_generations_best(replay):
    seen = []

    def draw(x, axes):
        seen.append(x)
        axes.figure.colorbar(axes.imshow([[x]]))

    page, generations = replay(
        sg.problems.x_squared(), draw=draw, algorithm=sg.GA(4, mutation=sg.BitFlip(0.3)), generations=3
    )
    assert set(seen) == {max(each.population.x) for each in generations}
    page.keyboard.press("End")
    assert page.inner_text("#picture-caption") == "The best of generation 3" and page.evaluate("picture.naturalWidth")
