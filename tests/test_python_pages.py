"""foxing.pages, alone and in a DataLoader."""

import gc
import itertools
import json
import signal

import numpy as np
import psutil
import pyarrow as pa
import pytest
from torch.utils.data import DataLoader

import foxing

SMALL = {"recipe": "clean", "page_size": "96x48", "channels": 1}


def loader(pages, workers, **options):
    return DataLoader(
        pages, **{"batch_size": 4, "num_workers": workers, "collate_fn": foxing.collate} | options
    )


def indices(batches):
    return [index for batch in batches for index in batch["index"].tolist()]


def writers():
    return [
        child
        for child in psutil.Process().children()
        if child.status() != "zombie" and "generate" in child.cmdline()
    ]


def test_pages_are_those_of_the_command(run, inputs):
    flags = ["--text", inputs / "books", "--recipe=phd", "--seed=5", "--count=11"]
    made = pa.ipc.open_stream(run("synth", "generate", *flags, text=False).stdout).read_all()
    ranks = [
        foxing.pages(inputs / "books", recipe="phd", seed=5, count=11, rank=r, world_size=2) for r in (0, 1)
    ]
    assert list(map(len, ranks)) == [6, 5]
    rows = sorted(itertools.chain(*ranks), key=lambda row: row["index"])
    assert rows[0]["pixels"].flags.writeable
    assert (
        np.stack([row.pop("pixels") for row in rows]) == made["pixels"].combine_chunks().to_numpy_ndarray()
    ).all()
    assert rows == made.drop(["pixels"]).to_pylist()


@pytest.mark.filterwarnings("ignore:This DataLoader will create")
@pytest.mark.parametrize("method", ["fork", pytest.param("spawn", marks=pytest.mark.release)])
def test_two_ranks_resume_with_other_workers_and_miss_nothing(method):
    seen = []
    for rank in (0, 1):
        state = None
        for workers, batches in ((3, 4), (2, 3), (0, 1), (1, None)):
            pages = foxing.pages(**SMALL, count=101, rank=rank, world_size=2)
            if state:
                pages.load_state_dict(state)
            pages.set_epoch(1)
            context = {"multiprocessing_context": method} if workers else {}
            seen += indices(itertools.islice(loader(pages, workers, **context), batches))
            state = json.loads(json.dumps(pages.state_dict()))
    assert sorted(seen) == list(range(101, 202))


@pytest.mark.parametrize(("method", "workers"), [("fork", 2), ("spawn", 1)])
def test_persistent_workers_follow_the_state_and_the_epoch(monkeypatch, method, workers):
    monkeypatch.setenv("RANK", "1")
    monkeypatch.setenv("WORLD_SIZE", "2")
    pages = foxing.pages(**SMALL, count=20, columns=["pixels"])
    assert [row["index"] for row in itertools.islice(pages, 3)] == [1, 3, 5]
    pages.load_state_dict(pages.state_dict())
    batches = loader(pages, workers, persistent_workers=True, multiprocessing_context=method)
    assert sorted(indices(batches)) == list(range(7, 20, 2))
    assert sorted(indices(batches)) == list(range(1, 20, 2))
    pages.set_epoch(2)
    assert sorted(indices(batches)) == list(range(41, 60, 2))
    assert (pages.state_dict()["epoch"], pages.state_dict()["next"]) == (2, 10)
    with pytest.raises(ValueError, match="world_size=2"):
        foxing.pages(count=20, rank=0, world_size=1).load_state_dict(pages.state_dict())


def test_a_state_that_cannot_be_known_is_refused():
    pages = foxing.pages(**SMALL, columns=["pixels"])
    batch = next(iter(loader(pages, 2, collate_fn=None)))
    with pytest.raises(foxing.Error, match="mark_seen"):
        pages.state_dict()
    pages.mark_seen(batch["index"])
    pages.load_state_dict(pages.state_dict())
    assert [row["index"] for row in itertools.islice(pages, 6)] == [1, 3, 5, 7, 8, 9]


@pytest.mark.parametrize(("sent", "message"), [(signal.SIGKILL, "SIGKILL"), (signal.SIGTERM, "interrupted")])
def test_a_writer_that_is_stopped_is_no_end(sent, message):
    pages = foxing.pages(**SMALL, count=10**6, columns=[])
    assert not writers()
    rows = iter(pages)
    next(rows)
    (writer,) = writers()
    writer.send_signal(sent)
    with pytest.raises(foxing.Error, match=message):
        list(rows)
    assert next(iter(pages))["index"] == 0
    gc.collect()
    assert not writers()


def test_pages_as_a_dataset_of_hugging_face():
    rows = (
        foxing.pages(**SMALL, count=9)
        .to_hugging_face(num_shards=2)
        .map(lambda row: {"size": len(row["text"])})
    )
    assert sorted(indices(loader(rows, 2))) == list(range(9))
    row = next(iter(rows))
    assert (row["pixels"].shape, row["size"]) == ((48, 96, 1), len(row["text"]))
