import numpy as np
import pytest

from glmspec.errors import MachineError
from glmspec.rows import disk


@pytest.fixture
def blocks(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    loaders = [lambda n=n: [{"x": np.arange(n, dtype=float), "g": np.ones(n, np.int8)}] for n in (3, 0, 5000)]
    return disk.supply_of(loaders, size=2**40, is_shared=True)


def test_blocks_come_back_in_order_and_leave_no_file_to_find(blocks, tmp_path):
    assert list(blocks.each(lambda block: block["x"].sum() + block["g"].sum())) == [6, 0, 12_502_500]
    assert not blocks.in_memory and not list(tmp_path.iterdir())


def test_keep_does_the_changes_once(blocks):
    calls = []

    def change(block):
        calls.append(1)
        return block["x"][1:], block["x"][::2], np.asfortranarray(np.outer(block["x"], [1, 2]))

    kept = blocks.map(change).keep()
    del blocks
    for _ in range(2):
        assert [part.tolist() for part in next(kept.each(lambda block: block))] == [
            [1, 2],
            [0, 2],
            [[0, 0], [1, 2], [2, 4]],
        ]
    assert len(calls) == 3


def test_a_folder_that_cannot_be_written_is_a_clear_error(blocks, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    with pytest.raises(MachineError, match="TMPDIR"):
        blocks.map(len).keep()
