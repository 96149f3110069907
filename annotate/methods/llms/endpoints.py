"""The servers that texts may be sent to. Only the operator sets them.

They are kept in an owner-only file beside the database, so that no backup or export holds a key.
"""

import json
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings

from annotate.base.errors import Conflict, NotFound, Refusal
from annotate.base.staging import named_lock
from annotate.base.wording import checked_name, listed, quoted

ENVIRONMENT = "environment"  # the name of the endpoint that these two variables set
URL_VARIABLE, KEY_VARIABLE = "INTERCODER_LLM_URL", "INTERCODER_LLM_KEY"


@dataclass(frozen=True)
class Endpoint:
    name: str
    url: str
    key: str = field(repr=False)
    models: list[str]  # as its last test found them

    @property
    def is_from_environment(self) -> bool:
        return self.name == ENVIRONMENT

    @property
    def is_local(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        with suppress(ValueError):
            return ip_address(host).is_loopback
        return host == "localhost"

    @property
    def where(self) -> str:
        if self.is_local:
            return "on the computer that runs Intercoder"
        is_encrypted = urlsplit(self.url).scheme == "https"
        return "on another computer" + ("" if is_encrypted else ", without encryption")

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "url": self.url,
            "where": self.where,
            "has_key": bool(self.key),
            "models": self.models,
        }


def every_endpoint() -> list[Endpoint]:
    stored = _read()
    found = dict(stored["endpoints"])
    if url := os.environ.get(URL_VARIABLE, "").strip():
        found[ENVIRONMENT] = {
            "url": _checked_url(url, URL_VARIABLE),
            "key": _checked_key(os.environ.get(KEY_VARIABLE, ""), KEY_VARIABLE),
        }
    return [
        Endpoint(name, entry["url"], entry["key"], stored["models"].get(entry["url"], []))
        for name, entry in found.items()
    ]


def get_endpoint(name: str) -> Endpoint:
    known = {endpoint.name: endpoint for endpoint in every_endpoint()}
    if name not in known:
        raise NotFound(
            f"There is no endpoint {quoted(name)}. The endpoints are: {listed(known) or 'none'}."
        )
    return known[name]


def save_endpoint(*, name: str, url: str, key: str = "") -> str:
    """Add one, or change the one of this name. A stored key stays only with its address."""
    name = _changeable(checked_name(name, "endpoint"))
    url, key = _checked_url(url, "The address"), _checked_key(key, "The key")
    with _changing() as stored:
        before = stored["endpoints"].get(name, {"url": url, "key": ""})
        kept = key or (before["key"] if before["url"] == url else "")
        stored["endpoints"][name] = {"url": url, "key": kept}
    dropped = " Its address has changed, so its key was deleted." * bool(before["key"] and not kept)
    return f"Saved {quoted(name)}.{dropped}"


def remove_endpoint(name: str) -> str:
    with _changing() as stored:
        del stored["endpoints"][_changeable(get_endpoint(name).name)]
    return f"Removed {quoted(name)}."


def remember_models(endpoint: Endpoint, models: list[str]) -> None:
    with _changing() as stored:
        stored["models"][endpoint.url] = models


def _changeable(name: str) -> str:
    if name == ENVIRONMENT:
        raise Conflict(f"The endpoint {quoted(name)} is set by {URL_VARIABLE}, and only there.")
    return name


def _checked_url(url: str, what: str) -> str:
    """No message repeats it, since a key may have been pasted into it."""
    url = url.strip().rstrip("/").removesuffix("/chat/completions")
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_web = False
    if not is_web or not re.fullmatch(r"[!-~]{1,500}", url):
        raise Refusal(f"{what} must look like https://host/v1 or http://127.0.0.1:11434/v1")
    if re.search(r"[@?#]", url):
        raise Refusal(f"{what} is shown to leads, so it can hold no password, “@”, “?” or “#”.")
    return url


def _checked_key(key: str, what: str) -> str:
    if not re.fullmatch(r"[!-~]{0,8000}", key.strip()):
        raise Refusal(f"{what} has a space or an unusual character in it. Copy it again.")
    return key.strip()


def _path() -> Path:
    return Path(settings.HOME, "llm_endpoints.json")


def _read() -> dict[str, Any]:
    try:
        stored = json.loads(_path().read_bytes())
        return {part: dict(stored[part]) for part in ("endpoints", "models")}
    except FileNotFoundError:
        return {"endpoints": {}, "models": {}}
    except (ValueError, KeyError, TypeError):
        raise Refusal(
            f"{_path().name} in the data folder is damaged. "
            "The operator can delete it, and add the endpoints again."
        ) from None


@contextmanager
def _changing() -> Iterator[dict[str, Any]]:
    with named_lock("llm-endpoints"):
        stored = _read()
        yield stored
        with tempfile.TemporaryDirectory(dir=settings.HOME) as scratch:
            partial = Path(scratch, "endpoints")
            partial.touch(mode=0o600)
            partial.write_text(json.dumps(stored, indent=2))
            partial.replace(_path())
