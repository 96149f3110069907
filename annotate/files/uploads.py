"""Keeps an uploaded file between its preview and its import."""

import secrets
import shutil
import time
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import UploadedFile

from annotate.base.errors import NotFound, Refusal
from annotate.files.reading import MAX_FILE_BYTES

_KEPT_SECONDS = 24 * 3600


def store(owner: int | str, file: "UploadedFile[Any]") -> str:
    """Returns the token under which the file is found again, by the same project or person."""
    if (file.size or 0) > MAX_FILE_BYTES:
        raise Refusal(f"{file.name} is larger than 1 GiB. Split it into several files.")
    token, name = secrets.token_hex(16), Path(file.name or "upload")
    shortened = name.name if len(name.name.encode()) < 200 else name.name[-45:]
    FileSystemStorage(_folder(owner, token)).save(shortened, file)
    return token


def find(owner: int | str, token: str) -> Path:
    found = next(_folder(owner, token).glob("*"), None)
    if found is None:
        raise NotFound("This upload has been imported or has expired. Upload the file again.")
    return found


def discard(owner: int | str, token: str) -> None:
    shutil.rmtree(_folder(owner, token), ignore_errors=True)


def discard_stale() -> None:
    for folder in (settings.HOME / "uploads").glob("*"):
        if folder.stat().st_mtime < time.time() - _KEPT_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)


def _folder(owner: int | str, token: str) -> Path:
    return Path(settings.HOME, "uploads", f"{owner}-{token}")
