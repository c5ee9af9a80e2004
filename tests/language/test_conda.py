import asyncio
import hashlib

from winohunt.language import conda


def test_a_package_downloads_inside_a_running_event_loop_as_in_a_notebook(tmp_path, monkeypatch):
    async def download(package, folder):
        (folder / "archive").write_bytes(b"words")
        return folder / "archive"

    async def cell():
        return conda.download_archive(conda.CondaPackage("words", "1", hashlib.sha256(b"words").hexdigest()), tmp_path)

    monkeypatch.setattr(conda, "_download", download)
    assert asyncio.run(cell()).read_bytes() == b"words"
