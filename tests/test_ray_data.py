import json
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

from spacy_coref_de.cli import app

# Ray reads these when it is imported. The first keeps it on loopback, on Linux too.
os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0")
ray = pytest.importorskip("ray")
psutil = pytest.importorskip("psutil")  # Ray brings it.
parquet = pytest.importorskip("pyarrow.parquet")
ray_data = pytest.importorskip("spacy_coref_de.ray_data")

RECORDS = [
    {"id": f"{n:04}", "text": f"Anna Berg kaufte {n}\xa0Äpfel,\u2028weil sie backen wollte." if n > 300 else "Ja."}
    for n in range(1500)
]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    # Without this file, Ray asks cloud metadata services where it runs, even with usage statistics off.
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        context = ray.init(
            "local",
            num_cpus=2,
            num_gpus=0,
            include_dashboard=False,
            object_store_memory=200_000_000,
            log_to_driver=False,
        )
        assert context.address_info["node_ip_address"] == "127.0.0.1"
        yield
        ray.shutdown()


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("source") / "corpus.jsonl"
    records = [record | {"only here": 1} if record["id"] == "0007" else record for record in RECORDS]
    path.write_text("".join(json.dumps(record, ensure_ascii=False) + "\r\n" for record in records), "utf-8-sig")
    return path


@pytest.fixture(scope="module")
def expected(source):
    return CliRunner().invoke(app, ["resolve", str(source), "--resolved"]).stdout_bytes


def kill_a_busy_worker(run):
    while not run.done():
        for process in psutil.Process().children(recursive=True):
            try:
                title = " ".join(process.cmdline()).strip()
            except psutil.NoSuchProcess:
                continue
            if "_LineWorker" in title and title.endswith(".submit"):
                process.kill()
                return True
        time.sleep(0.01)
    return False


def test_json_lines_equal_one_process_although_a_worker_is_killed(cluster, source, expected, tmp_path):
    with ThreadPoolExecutor(1) as thread:
        run = thread.submit(ray_data.resolve_files, source, tmp_path, workers=2, resolved=True)
        was_killed = kill_a_busy_worker(run)
        run.result()
    assert was_killed
    assert b"".join(path.read_bytes() for path in sorted(tmp_path.glob("*.jsonl"))) == expected
    assert (tmp_path / "_SUCCESS").exists()
    with pytest.raises(FileExistsError):
        ray_data.resolve_files(source, tmp_path, workers=2)
    with pytest.raises(ValueError, match="the cluster's 2 cores"):
        ray_data.resolve_files(source, tmp_path / "more", workers=3)


def test_parquet_equals_one_process(cluster, expected, tmp_path):
    table = ray_data.pa.Table.from_pylist([*RECORDS[:600], {"id": "none", "text": None}])
    parquet.write_table(table, tmp_path / "in.parquet")
    ray_data.resolve_files(tmp_path / "in.parquet", tmp_path / "out", workers=2, format="parquet", resolved=True)
    *found, last = parquet.read_table(tmp_path / "out").to_pylist()
    records = [json.loads(line) for line in expected.splitlines()[:600]]
    del records[7]["only here"]
    assert found == records
    assert last == {"id": "none", "text": None, "chains": None, "resolved": None}


def test_a_bad_line_is_named():
    with pytest.raises(ValueError, match=r"corpus\.jsonl, line 3: Expected one JSON object"):
        ray_data._record("corpus.jsonl", 3, b"{oops")
