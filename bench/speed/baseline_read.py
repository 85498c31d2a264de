"""Reads the images of a Parquet folder with pyarrow and OpenCV, and prints the time as baseline.py does."""

import json
import sys
import time
from pathlib import Path

import cv2
import numpy as np
import pyarrow.parquet as pq


def main() -> None:
    cv2.setNumThreads(1)
    start, count = time.process_time(), 0
    for shard in sorted(Path(sys.argv[1]).glob("*.parquet")):
        for batch in pq.ParquetFile(shard).iter_batches(100, columns=["image"], use_threads=False):
            for png in batch["image"].field("bytes"):
                cv2.imdecode(np.frombuffer(png.as_buffer(), np.uint8), cv2.IMREAD_UNCHANGED)
                count += 1
    print(json.dumps({"cpu_ms_per_sample": 1000 * (time.process_time() - start) / count}))


if __name__ == "__main__":
    main()
