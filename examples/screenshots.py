"""The README's pictures of a trace and the live lab. It needs Playwright, and Chromium on the PATH."""

import shutil
import subprocess
import sys

from gallery import FOLDER
from playwright.sync_api import sync_playwright

import simplega as sg

STYLE = "body { font-size: 15px; width: max-content }"


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    page.evaluate("turns")  # It waits until the page has done all that was asked.


with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(
        viewport={"width": 1280, "height": 720}
    )

    first = ["01101", "11000", "01000", "10011"]
    trace = sg.lab.worked_generation(
        lambda x: x**2, sg.Integer(0, 31), first, picks=[1, 2, 2, 4], cuts=[4, 2], flips=[]
    )
    page.set_content(f"<!doctype html><style>{STYLE}</style>{trace.to_html()}")
    page.locator("body").screenshot(path=FOLDER / "trace.png")

    command = [sys.executable, "-m", "simplega", "live", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(server.stdout.readline().split()[-1] + "#selection=tournament-2&mutation_rate=0.01&seed=3")
            page.wait_for_selector("#members td")
            press(page, *["PageDown"] * 15)
            page.fill("[name=mutation_rate]", "0.2")
            page.locator("[name=mutation_rate]").blur()
            press(page, *["PageDown"] * 20, *["ArrowRight"] * 3)
            page.click("#seeds")
            page.wait_for_selector("#curves .band")
            page.screenshot(path=FOLDER / "live.png")
        finally:
            server.kill()
