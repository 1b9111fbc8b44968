import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import chromium, dashboard, launch, new_page


@pytest.fixture(scope="session")
def server():
    """The address of a dashboard, started by the command as a user starts it."""
    with dashboard() as (address, _):
        yield address


@pytest.fixture(scope="session")
def browser():
    if not chromium() and not os.environ.get("CI"):
        pytest.skip("Install Chromium to run the browser tests.")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def page(browser):
    """A new visitor. The test fails if the page asks anything of another machine, or if a script of it fails."""
    page, outside = new_page(browser)
    failures = []
    page.on("pageerror", lambda error: failures.append(error.message))
    yield page
    page.context.close()
    assert outside == [] and failures == []
