"""The pytest plugin that gives tests a running chromedriver."""

from __future__ import annotations

from collections.abc import Iterator

import pytest

import rig


@pytest.fixture(scope="session")
def upstream() -> Iterator[str]:
    with rig.chromedriver() as url:
        yield url
