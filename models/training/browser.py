"""Headless Chromium, cut off from the network."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, sync_playwright


@contextmanager
def new_page(scale: float = 1.0) -> Iterator[Page]:
    program = shutil.which("chromium-headless-shell")
    if program is None:
        raise SystemExit("chromium-headless-shell is missing: run `make train`, which installs it")
    flags = [
        "--disable-gpu",
        "--disable-lcd-text",
        "--font-render-hinting=none",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        yield browser.new_page(device_scale_factor=scale)
        browser.close()
