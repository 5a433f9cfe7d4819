import os

import pytest

from tests.browser.chromium import CHROMIUM, NO_CHROMIUM, launch_chromium


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        if os.environ.get("REQUIRE_BROWSER"):
            pytest.fail(NO_CHROMIUM)
        pytest.skip(NO_CHROMIUM)
    with launch_chromium() as chromium:
        yield chromium
