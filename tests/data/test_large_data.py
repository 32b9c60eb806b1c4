"""Sources that are read by blocks give what they give in memory."""

import gzip
import pickle

import cloudpickle
import numpy as np
import pandas as pd
import pytest

from glmspec.data import fingerprints
from glmspec.data.readers import delimited, parquet, text_bytes
from glmspec.rows import disk
from glmspec.rows.blocks import MemoryBlocks

ROWS = 3000
KEYS = {
    "derive": {"band": "cut(x, [0])"},
    "filter": 'g != "b" and x < 2',
    "join": {"data": "sites", "by": ["g"]},
    "others": {"sites": "sites.csv"},
    "columns": {"code": {"reference": "largest"}},
}
NAMES = "x g code band area"


@pytest.fixture
def frame(write, monkeypatch):
    monkeypatch.setattr(text_bytes, "CHUNK_BYTES", 20_000)
    monkeypatch.setattr(text_bytes, "MOST_HELD", 1000)
    monkeypatch.setattr(delimited, "ARROW_BYTES", 1000)
    monkeypatch.setattr(parquet, "PARTITION_ROWS", 700)
    write("sites.csv", "g,area\na,1\nlate,2\n")
    rng = np.random.default_rng(1)
    words = [*rng.choice(["a", "b", "c"], ROWS - 1), "late"]
    return pd.DataFrame({"x": [*rng.normal(size=ROWS - 1), 0], "g": words, "code": rng.integers(1, 5, ROWS)})


@pytest.fixture
def streaming():
    token = disk.streaming_bytes.set(0)
    yield
    disk.streaming_bytes.reset(token)


@pytest.mark.parametrize("path", ["d.csv", "d.csv.gz", "d.parquet", "part*.csv"])
def test_by_blocks_as_in_memory(load, frame, tmp_path, request, path):
    frame.to_csv(tmp_path / "d.csv", index=False)
    (tmp_path / "d.csv.gz").write_bytes(gzip.compress((tmp_path / "d.csv").read_bytes()))
    frame.to_parquet(tmp_path / "d.parquet", row_group_size=400)
    frame[:1000].to_csv(tmp_path / "part1.csv", index=False)
    frame[1000:].to_csv(tmp_path / "part2.csv", index=False, sep=";", decimal=",")
    whole, held = load(frame, NAMES, **KEYS), load(None, NAMES, path=path, **KEYS)
    request.getfixturevalue("streaming")
    streamed = load(None, NAMES, path=path, **KEYS)
    assert held.table.blocks.in_memory and not streamed.table.blocks.in_memory
    assert streamed.table.columns == whole.table.columns
    assert [streamed[name] for name in NAMES.split()] == [whole[name] for name in NAMES.split()]
    assert fingerprints(streamed.source) == fingerprints(held.source)


@pytest.mark.usefixtures("streaming")
def test_no_kind_is_guessed_from_the_first_block(load, refusal, frame):
    assert f"d.csv:{ROWS + 2}:" in refusal(frame.to_csv(index=False) + "broken,a,1\n", "x")
    data = load("id,x\n" + "1,010\n" * 5000 + "2,a\n2,b\n" * 2000, "x")
    assert data.levels("x") == ["010", "a", "b"]


@pytest.mark.usefixtures("streaming")
def test_partitions_can_travel(load, frame):
    def sent(loaders):
        return MemoryBlocks([block for loader in loaders for block in pickle.loads(cloudpickle.dumps(loader))()])

    token = disk.partition_supply.set(sent)
    try:
        data = load(frame.to_csv(index=False), NAMES, **KEYS)
    finally:
        disk.partition_supply.reset(token)
    assert data["x"] == load(frame, NAMES, **KEYS)["x"]
