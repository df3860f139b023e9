import hashlib
import io
import json
import tarfile
from pathlib import Path

import pytest
import spacy

from spacy_coref_de.commands import download

NAME = "de_core_news_sm"
MINOR = spacy.util.get_minor_version(spacy.__version__)


def make_channel(versions, *, checksum=None):
    """A conda channel in the folder `channel`, whose pipelines hold only their version."""
    folder, records = Path("channel", "noarch"), {}
    folder.mkdir(parents=True)
    for version in versions:
        record = {"name": f"spacy-model-{NAME}", "version": version, "build": "0", "build_number": 0, "depends": []}
        files = {
            "info/index.json": json.dumps(record),
            f"site-packages/{NAME}/__init__.py": f"VERSION = '{version}'",
            f"site-packages/{NAME}-{version}.dist-info/METADATA": f"Name: {NAME}\nVersion: {version}\n",
        }
        path = folder / f"spacy-model-{NAME}-{version}-0.tar.bz2"
        with tarfile.open(path, "w:bz2") as archive:
            for name, content in files.items():
                member = tarfile.TarInfo(name)
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content.encode()))
        records[path.name] = record | {"sha256": checksum or hashlib.sha256(path.read_bytes()).hexdigest()}
    (folder / "repodata.json").write_text(json.dumps({"info": {"subdir": "noarch"}, "packages": records}))


@pytest.fixture
def site(tmp_path, monkeypatch):
    """An environment without pipelines."""
    folder = tmp_path / "site-packages"
    folder.mkdir()
    monkeypatch.setattr(download.sysconfig, "get_path", lambda name: folder)
    monkeypatch.setattr(download, "get_package_version", lambda name: None)
    return folder


def test_it_installs_the_newest_build_for_this_spacy(run, site):
    make_channel([f"{MINOR}.0", f"{MINOR}.1", "99.0.0"])
    (site / NAME).mkdir()
    (site / NAME / "left-by-an-interrupted-run").touch()
    assert run("download", "sm", "--channel", "channel").exit_code == 0
    assert sorted(path.name for path in site.iterdir()) == [NAME, f"{NAME}-{MINOR}.1.dist-info"]
    assert [path.read_text() for path in (site / NAME).iterdir()] == [f"VERSION = '{MINOR}.1'"]


@pytest.mark.parametrize(
    ("versions", "checksum", "message"),
    [(["2.0.0"], None, "has no spacy-model"), ([f"{MINOR}.0"], "0" * 64, "checksum")],
)
def test_a_failure_installs_nothing(run, site, versions, checksum, message):
    make_channel(versions, checksum=checksum)
    result = run("download", "sm", "--channel", "channel")
    assert (result.exit_code, list(site.iterdir())) == (1, [])
    assert message in result.stderr


def test_a_broken_channel_is_named(run, site):
    make_channel([f"{MINOR}.0"])
    next(Path("channel", "noarch").glob("*.bz2")).write_bytes(b"half")
    assert "Error: Cannot download de_core_news_sm" in run("download", "sm", "--channel", "channel").stderr
    Path("channel", "noarch", "repodata.json").write_text("{")
    assert "Error: Cannot download de_core_news_sm" in run("download", "sm", "--channel", "channel").stderr
    assert list(site.iterdir()) == []


def test_it_does_nothing_if_the_pipeline_is_there(run):
    make_channel([])
    result = run("download", "--channel", "channel")
    assert result.exit_code == 0
    assert "already installed" in result.stderr
