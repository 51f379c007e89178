"""The live lab in a real browser: from the local server, and as a static site."""

import sys
import zipfile
from pathlib import Path

import pytest
from support import column, served

import simplega as sg
from simplega.cli import main

#: Where .ci/fetch_pyodide puts it.
RUNTIME = Path(sys.prefix) / "pyodide"


@pytest.fixture(scope="module")
def local():
    with served("-m", "simplega", "live", "--port", "0", "--no-browser") as address:
        yield address


@pytest.fixture
def site(tmp_path):
    if not RUNTIME.is_dir():
        pytest.skip("this needs Pyodide, which .ci/fetch_pyodide gets")
    assert main(["live", "--site", str(tmp_path / "lab"), "--runtime", str(RUNTIME)]) == 0
    with served("-m", "http.server", "0", "--bind", "127.0.0.1", "--directory", str(tmp_path)) as address:
        yield f"{address}lab/"


def visit(page, address):
    page.goto(address)
    page.wait_for_selector("#members td", timeout=120_000)


def settle(page):
    page.evaluate("turns")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settle(page)


def put(page, name, value):
    page.fill(f"[name={name}]", value)
    page.locator(f"[name={name}]").blur()
    settle(page)


@pytest.mark.parametrize("way", ["local", "site"])
def test_the_page_shows_what_evolve_does(way, page, request):
    address, asked = request.getfixturevalue(way), []
    page.on("request", lambda each: each.url.startswith((address, "data:", "blob:")) or asked.append(each.url))
    visit(page, f"{address}#problem=michalewicz&population=10&mutation_rate=0.03&elitism=1&seed=4")
    wave, algorithm = sg.problems.michalewicz_1d(), sg.GA(10, mutation=sg.BitFlip(0.03), elitism=1)
    for generation in sg.evolve(
        wave.objective, wave.space, algorithm=algorithm, vectorized=True, generations=4, seed=4
    ):
        if breeding := generation.breeding:
            press(page, "ArrowRight", "ArrowRight")
            assert column(page, "parent") == [str(pick + 1) for pick in breeding.picks[:9]]
            press(page, "ArrowRight", "ArrowRight")
            assert column(page, "after mutation") == breeding.children.bits
            press(page, "ArrowRight")
        assert column(page, "chromosome") == generation.population.bits
        assert [f.split()[0] for f in column(page, "f")] == [f"{f:.7g}" for f in generation.population.objective]
    for problem in ("constrained", "knapsack", "tour", "program"):
        page.select_option("[name=problem]", problem)
        press(page, "PageDown", "PageDown")
        put(page, "mutation_rate", "0.4")
        press(page, "PageDown", "PageDown")
        assert "0.4" in page.text_content("#curves .change") and "mutation_rate=0.4" in page.url
        page.click("#copy")
        page.wait_for_selector("dialog[open]")
        exec(page.inner_text("#code"), names := {})
        press(page, "Escape")
        assert [text.rstrip("\u2026") for text in column(page, "chromosome")] == [
            bits[:80] for bits in names["result"].population.bits
        ]
    assert not asked


def test_bad_settings_and_bad_links_get_a_message(page, local):
    visit(page, f"{local}#problem=formula&formula=<img src=x onerror=alert(1)>")
    assert "cannot be used" in page.inner_text("#message") and not page.locator("#message img").count()
    press(page, "PageDown")
    put(page, "population", "-3")
    assert "Population" in page.inner_text("#message") and "population=16" in page.url
    press(page, "PageDown")
    assert "Generation 2" in page.inner_text("#status")
    page.click("#reset")
    settle(page)
    assert page.is_hidden("#message") and page.input_value("[name=population]") == "16"


@pytest.mark.parametrize(
    ("link", "title", "message"),
    [
        ("?problem=Tour&crossover=pmx", "tour", ""),
        ("#formula=x+y - 1&variables=x=0..9;y=0..9&coding=gray", "x+y - 1", ""),
        ("#problem=onemax&mutation=0.2", "ones", "Left out of this link: mutation."),
    ],
)
def test_links_as_people_type_them(link, title, message, page, local):
    visit(page, local + link)
    assert title in page.inner_text("#title") and page.text_content("#message").split(" This")[0] == message
    page.reload()
    page.wait_for_selector("#members td")
    assert title in page.inner_text("#title") and page.is_hidden("#message")


def test_what_is_typed_is_what_runs(page, local):
    visit(page, f"{local}#problem=formula")
    put(page, "formula", "x*y")
    put(page, "variables", "x=0..9; y=0..9")
    page.fill("[name=population]", "5")
    press(page, "PageDown")
    assert page.inner_text("#title") == "Maximize x*y" and len(column(page, "f")) == 5
    page.evaluate("void inTurn(() => new Promise((done) => (window.release = done)))")  # The lab is busy.
    page.select_option("[name=problem]", "tour")
    page.select_option("[name=selection]", "rank")
    page.evaluate("release()")
    settle(page)
    assert "problem=tour" in page.url and "selection=rank" in page.url and page.is_hidden("#message")


def test_the_chosen_row_and_a_kept_curve_come_into_sight(page, local):
    visit(page, f"{local}#problem=program")
    press(page, "PageDown", "ArrowDown", "ArrowUp", *["ArrowLeft"] * 4)
    pane, row = (page.locator(each).bounding_box() for each in ("#sheet .scroller", "#members [aria-pressed=true]"))
    assert pane["y"] < row["y"] < pane["y"] + pane["height"] and page.is_hidden("#curves")
    page.click("#keep")
    settle(page)
    assert page.is_visible("#curves")


def test_runs_are_kept_and_compared(page, local):
    visit(page, f"{local}#problem=onemax&population=4")
    press(page, "PageDown", "PageDown")
    page.click("#keep")
    page.click("#reset")
    put(page, "elitism", "2")
    page.click("#seeds")
    page.wait_for_selector("#curves .band")
    assert page.locator("#curves .kept").count() == 1 and page.inner_text("#kept") == "Grey 1: elitism 0."
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.select_option("[name=problem]", "square")
    settle(page)
    assert not page.locator("#curves :is(.kept, .band)").count()


def test_a_long_run_pauses_and_holds_a_bounded_page(page, local):
    visit(page, f"{local}#problem=square&population=2")
    page.evaluate("async () => { for (let at = 0; at < 105; at++) await nextGeneration(); }")
    page.select_option("#speed", label="fastest")
    page.click("#play")
    page.wait_for_function("() => currentFrame().number > 2000")
    page.click("#play")
    settle(page)
    number = page.evaluate("currentFrame().number")
    press(page, "PageDown")
    assert f"Generation {number + 1} " in page.inner_text("#status") and page.inner_text("#play") == "Run"
    assert page.evaluate("run.frames.length") == 100 and page.locator("*").count() < 500


def test_a_site_has_no_solutions_and_says_that_it_needs_a_host(tmp_path, page):
    assert main(["live", "x^2", "--var", "x=0..31", "--site", str(tmp_path)]) == 0
    assert not any("ipynb" in name for name in zipfile.ZipFile(tmp_path / "simplega.zip").namelist())
    page.goto((tmp_path / "index.html").as_uri())
    assert "needs a web host" in page.locator("#message:visible").inner_text()
