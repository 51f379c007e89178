"""The README's pictures of a trace and a replay. It needs Playwright, and Chromium on the PATH."""

import shutil
import tempfile
from pathlib import Path

from gallery import FOLDER
from playwright.sync_api import sync_playwright

import simplega as sg

STYLE = "body { font-size: 15px; width: max-content }"

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(
        viewport={"width": 1280, "height": 720}
    )

    first = ["01101", "11000", "01000", "10011"]
    trace = sg.lab.worked_generation(
        lambda x: x**2, sg.Integer(0, 31), first, picks=[1, 2, 2, 4], cuts=[4, 2], flips=[]
    )
    page.set_content(f"<style>{STYLE}</style>{trace.to_html()}")
    page.locator("body").screenshot(path=FOLDER / "trace.png")

    replay = sg.lab.Replay(Path(folder) / "run.html", "Maximise x sin(10 pi x) + 1")
    sg.problems.michalewicz_1d().solve(algorithm=sg.GA(16), generations=30, watch=replay, seed=1)
    page.goto(replay.path.as_uri())
    page.wait_for_selector("#members td")
    for key in ("PageDown", "ArrowRight", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    page.screenshot(path=FOLDER / "replay.png")
