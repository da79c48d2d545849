"""Symbolic links for tests."""

import pytest


def link(path, target):
    """Skips the test where none can be made: on Windows it takes a privilege."""
    try:
        path.symlink_to(target, target_is_directory=(path.parent / target).is_dir())
    except OSError as error:
        pytest.skip(f"no link can be made: {error}")
    if not path.is_symlink():  # Wine reports success.
        pytest.skip("no link can be made")
