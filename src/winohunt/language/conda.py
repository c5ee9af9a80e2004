"""Data packages from conda-forge: the one registry that carries spaCy's pipelines and NLTK's corpora."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from winohunt.background import in_background
from winohunt.errors import WinohuntError
from winohunt.hashing import file_sha256
from winohunt.progress import download_bar


@dataclass(frozen=True)
class CondaPackage:
    name: str
    version: str
    sha256: str


def download_archive(package: CondaPackage, folder: Path) -> Path:
    """Download the package's archive into `folder` and check its hash."""
    try:
        # A notebook already runs an event loop in this thread, and asyncio allows only one a thread.
        archive = in_background(lambda: asyncio.run(_download(package, folder))).result()
    except Exception as error:  # rattler's errors share no narrower base class
        raise WinohuntError(
            f"cannot download {package.name} {package.version} from conda-forge: {error}. "
            "Check the network, then run `winohunt fetch`."
        ) from error
    if file_sha256(archive) != package.sha256:
        raise WinohuntError(f"the download of {package.name} is damaged; run `winohunt fetch` to try again")
    return archive


async def _download(package: CondaPackage, folder: Path) -> Path:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_to_path

    gateway = Gateway(cache_dir=folder / "repodata")
    found = await gateway.query(["conda-forge"], ["noarch"], [f"{package.name} =={package.version}"], recursive=False)
    (record,) = (record for records in found for record in records if record.sha256 == bytes.fromhex(package.sha256))
    archive = folder / record.file_name
    with download_bar(f"{package.name} {package.version}", record.size) as advance:
        download = asyncio.ensure_future(download_to_path(Client(), record.url, archive))
        shown = 0
        while not download.done():
            await asyncio.wait([download], timeout=0.2)
            size = archive.stat().st_size if archive.exists() else 0
            advance(size - shown)
            shown = size
        await download
    return archive
