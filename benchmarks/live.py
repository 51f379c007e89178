"""The live lab's time from a control to the drawn page, in Chromium.

python benchmarks/live.py [RUNTIME]    With a folder from .ci/fetch_pyodide, the static site is timed too.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import time

import common
import numpy as np
from playwright.sync_api import sync_playwright

from simplega.lab.lecture.menu import MENU

#: Each waits for the next picture, so that layout counts.
TIMED = """async (action) => {
    const actions = {
        generation: () => byId("generation").click(), reset: () => byId("reset").click(),
        setting: () => Object.assign(byId("settings").elements.crossover_rate, { value: Math.random().toFixed(2) })
            .dispatchEvent(new Event("change", { bubbles: true })),
    };
    const began = performance.now();
    actions[action]();
    await turns;
    await new Promise(requestAnimationFrame);
    return performance.now() - began;
}"""
ACTIONS = ("generation", "setting", "reset")


def slowest(page, population):
    """Over the menu's problems, the largest median for each control."""
    medians = []
    for name in MENU:
        page.evaluate("(settings) => inTurn(() => restart(settings))", {"problem": name, "population": str(population)})
        medians.append([np.median([page.evaluate(TIMED, action) for _ in range(7)]) for action in ACTIONS])
    return [f"{each:.0f}" for each in np.max(medians, axis=0)]


def after_a_long_run(page):
    page.evaluate("inTurn(() => restart({ problem: 'michalewicz', population: '30' }))")
    began = time.time()
    page.evaluate("async () => { while (currentFrame().number < 10000) await nextGeneration(1000); }")
    seconds, milliseconds = time.time() - began, np.median([page.evaluate(TIMED, "generation") for _ in range(7)])
    megabytes = page.evaluate("gc(), performance.memory.usedJSHeapSize") / 1e6
    return f"10,000 generations take {seconds:.0f} s; the next, {milliseconds:.0f} ms; in {megabytes:.0f} MB."


def measure(name, browser, *arguments):
    command = [sys.executable, "-u", "-m", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            address, page = re.search(r"http://[\d.:]+/", server.stdout.readline())[0], browser.new_page()
            began = time.time()
            page.goto(address)
            page.wait_for_selector("#members td", timeout=120_000)
            print(f"\n{name} opens in {time.time() - began:.1f} s.")
            common.header("population", *(f"{action}, ms" for action in ACTIONS))
            for population in (16, 50, 500):
                common.row(population, *slowest(page, population))
            print(after_a_long_run(page))
        finally:
            server.kill()


if __name__ == "__main__":
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        flags = ["--js-flags=--expose-gc", "--enable-precise-memory-info"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        measure("The local page", browser, "simplega", "live", "--port", "0", "--no-browser")
        for runtime in sys.argv[1:]:
            subprocess.run(
                [sys.executable, "-m", "simplega", "live", "--site", folder, "--runtime", runtime], check=True
            )
            measure("The site", browser, "http.server", "0", "--bind", "127.0.0.1", "--directory", folder)
