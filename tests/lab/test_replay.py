"""The replay page, in a real browser."""

import shutil

import pytest
from support import regression_cases

import simplega as sg

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="these need Chromium, and none is on the PATH")


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def replay(browser, tmp_path):
    """Makes a run and opens its page. Any script error, or request for anything else, fails the test."""
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on(
        "request", lambda request: request.url.startswith(("file:", "data:", "blob:")) or faults.append(request.url)
    )

    def open_run(problem, title="A run", **options):
        generations = []
        problem.solve(watch=[sg.lab.Replay(tmp_path / "run.html", title), generations.append], seed=1, **options)
        page.goto((tmp_path / "run.html").as_uri())
        page.wait_for_selector("#members td")
        return page, generations

    yield open_run
    page.close()
    assert not faults


def column(page, name, table="members"):
    number = 1 + page.locator(f"#{table} th").all_inner_texts().index(name)
    return page.locator(f"#{table} td:nth-child({number})").all_inner_texts()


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
        line.append(generation.population.bits[row])
        row = generation.breeding.picks[row] if generation.breeding else None
    assert column(page, "chromosome", "ancestry") == line


def test_playing_scrubbing_and_clicking(replay):
    page, _ = replay(sg.problems.g08(), algorithm=sg.GA(10, elitism=1), generations=5)
    page.click("#play")
    page.locator("#status", has_text="Generation 2").wait_for()
    page.click("#play")
    page.locator("#scrub").fill("4")
    page.click("[data-row='0']")
    assert "Generation 4" in page.inner_text("#status") and column(page, "origin", "ancestry")[0].startswith("survivor")


@pytest.mark.parametrize("length", [33, 1000])
def test_100_by_200_is_whole_and_small(replay, tmp_path, length):
    page, _ = replay(sg.problems.onemax(length), algorithm=sg.GA(100, crossover=sg.Uniform()), generations=200)
    assert (tmp_path / "run.html").stat().st_size < 3e6 and page.get_attribute("#scrub", "max") == "200"
    assert page.is_hidden("#notice") == (length == 33)


def test_a_larger_run_says_that_it_was_thinned(replay):
    page, generations = replay(sg.problems.onemax(10), algorithm=sg.GA(130), generations=601)
    assert "of 602 generations" in page.inner_text("#notice") and "first 120" in page.inner_text("#notice")
    page.keyboard.press("End")
    assert column(page, "chromosome") == generations[-1].population.bits[:120]


def test_programs_fit_a_phone_and_text_stays_text(replay):
    title = "</script><img src=x onerror=alert(1)>"
    problem = sg.Problem("trees", lambda program: program.size, sg.Trees(["+"], ["<b>a</b>"]))
    page, _ = replay(problem, title, algorithm=sg.GA(8), generations=2)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.inner_text("h1") == title and "<b>a</b>" in page.inner_text("#members")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page, _ = replay(sg.Problem("gep", regression_cases().error(), sg.Karva("+*", "ab")), generations=2)
    page.click("#forward")
    page.click("#forward")
    assert "redraw position" in page.inner_text("#members")
