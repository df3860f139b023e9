"""The `download` command. spaCy's German pipelines are not on PyPI, but conda-forge has them as plain Python."""

import asyncio
import os
import site
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

import typer
from spacy import about
from spacy.util import get_minor_version, get_package_version


def download(
    size: Annotated[
        Literal["sm", "md", "lg"], typer.Argument(help="Which de_core_news pipeline: 14 MB, 44 MB or 570 MB.")
    ] = "md",
    channel: Annotated[
        str, typer.Option(help="The conda channel: a name, a mirror's URL or a folder.")
    ] = "conda-forge",
) -> None:
    """Install spaCy's German pipeline into this Python environment, unless it is there.

    It needs neither conda nor GitHub. The coreference model itself comes with this package.
    """
    name = f"de_core_news_{size}"
    if installed := get_package_version(name):
        typer.echo(f"{name} {installed} is already installed.", err=True)
        return
    target = _site_packages()
    typer.echo(f"Downloading {name} from {channel} …", err=True)
    # On the target's file system, so that renaming is all that is left to do.
    with TemporaryDirectory(prefix=".download-", dir=target) as scratch:
        unpacked = asyncio.run(_fetch(name, channel, Path(scratch)))
        _move_in(name, unpacked / "site-packages", target, Path(scratch))
    typer.echo(f"Installed {name} in {target}.", err=True)


def _site_packages() -> Path:
    """Where pip would install."""
    folder = Path(sysconfig.get_path("purelib"))
    if os.access(folder, os.W_OK):
        return folder
    if not site.ENABLE_USER_SITE:
        raise PermissionError(f"Cannot install into {folder}: no permission to write there.")
    folder = Path(site.getusersitepackages())
    folder.mkdir(parents=True, exist_ok=True)
    return folder


async def _fetch(name: str, channel: str, scratch: Path) -> Path:
    """Unpack the newest build for this version of spaCy, and check it against the channel's checksum."""
    from rattler import Client, Gateway
    from rattler.exceptions import ExtractError, GatewayError, InvalidChannelError, IoError
    from rattler.package_streaming import download_and_extract

    spec = f"spacy-model-{name} {get_minor_version(about.__version__)}.*"
    source = Path(channel).resolve().as_uri() if Path(channel, "noarch").is_dir() else channel
    try:
        found = await Gateway(cache_dir=scratch / "index").query([source], ["noarch"], [spec], recursive=False)
        records = [record for subdir in found for record in subdir]
        if not records:
            raise FileNotFoundError(f"the channel has no {spec}")
        record = max(records, key=lambda record: (record.version, record.build_number))
        checksum, _ = await download_and_extract(Client(), record.url, scratch / "package", record.sha256)
    except (ExtractError, GatewayError, InvalidChannelError, IoError, OSError) as error:
        raise OSError(
            f"Cannot download {name} from {channel}: {error}. "
            f"Where GitHub can be reached, 'python -m spacy download {name}' works too."
        ) from error
    if record.sha256 and checksum != record.sha256:
        raise OSError(f"The download of {name} does not match its checksum. Try again.")
    return scratch / "package"


def _move_in(name: str, source: Path, target: Path, scratch: Path) -> None:
    """spaCy and pip know a package by its metadata, so that comes last."""
    metadata = next(source.glob(f"{name}-*.dist-info"), None)
    if metadata is None:
        raise OSError(f"The downloaded package does not hold {name}.")
    (metadata / "INSTALLER").write_text("spacy-coref-de\n", encoding="utf-8")
    (metadata / "direct_url.json").unlink(missing_ok=True)  # `pip freeze` would print the builder's folder.
    if (target / name).exists():
        (target / name).rename(scratch / "interrupted")
    (source / name).rename(target / name)
    metadata.rename(target / metadata.name)
