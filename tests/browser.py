"""Opens pages in a real Chromium. Tests that use it are marked `replica`."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@contextmanager
def chromium(width=1280, height=900):
    """Give a blank page in a new browser."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        yield browser.new_context(viewport={"width": width, "height": height}).new_page()
        browser.close()


def assert_accessible(page, within=None):
    """Fail if axe-core finds a violation on the page, or in the part that a selector names."""
    results = Axe().run(page, context=within)
    assert results.violations_count == 0, results.generate_report()


def screenshot(page, name):
    """Save a picture of the whole page in the folder that $SCREENSHOTS names, if it is set."""
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)
