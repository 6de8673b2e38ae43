import shutil
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[3] / "docs"


@pytest.fixture
def folder(tmp_path):
    """The manual's example, to be changed at will."""
    return shutil.copytree(DOCS / "examples/review-comments", tmp_path / "review-comments")


@pytest.fixture
def edit(folder):
    def replace(old, new, file="scheme.toml"):
        text = (folder / file).read_text()
        assert old in text
        (folder / file).write_text(text.replace(old, new, 1))
        return folder

    return replace


@pytest.fixture
def manual():
    return (DOCS / "schemes.md").read_text()
