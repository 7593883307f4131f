import subprocess
import sys

import psutil
import pytest

PARENT = """
import os, time
from evaluation.workers import worker_pool
with worker_pool(2) as pool:
    print(pool.submit(os.getpid).result(), flush=True)
    time.sleep(600)
"""


@pytest.mark.parametrize("stop", ["terminate", "kill"])
def test_workers_end_with_their_parent(stop):
    with subprocess.Popen([sys.executable, "-c", PARENT], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        getattr(parent, stop)()
        try:
            parent.communicate(timeout=30)  # The pipe closes when the last process that holds it ends.
        except subprocess.TimeoutExpired:
            worker.kill()
            raise
