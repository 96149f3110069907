"""Where other people can reach this server, which decides what a link must start with."""

import ipaddress
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8000
_EVERY_INTERFACE = ("0.0.0.0", "::")


@dataclass(frozen=True)
class Address:
    url: str

    @property
    def only_this_computer(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host == "localhost" or host.endswith(".localhost")

    @property
    def is_public(self) -> bool:
        return self.url.startswith("https://")


def url_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def on_this_computer(host: str, port: int) -> str:
    return url_of(DEFAULT_HOST if host in _EVERY_INTERFACE else host, port)


def announce(host: str, port: int) -> Address:
    """Note the address of a starting server, for links that commands print."""
    url = url_of(_network_address() if host in _EVERY_INTERFACE else host, port)
    (settings.HOME / "address").write_text(settings.PUBLIC_URL or url)
    return announced()


def announced() -> Address:
    noted = settings.HOME / "address"
    fallback = noted.read_text() if noted.exists() else url_of(DEFAULT_HOST, DEFAULT_PORT)
    return Address(settings.PUBLIC_URL or fallback)


def for_links(request: HttpRequest) -> Address:
    """The address in use, unless that is loopback and the server has a better one."""
    in_use, known = Address(f"{request.scheme}://{request.get_host()}"), announced()
    better = settings.PUBLIC_URL or (in_use.only_this_computer and not known.only_this_computer)
    return known if better else in_use


def _network_address() -> str:
    import psutil

    is_up = {name: state.isup for name, state in psutil.net_if_stats().items()}
    found = (
        ipaddress.ip_address(address.address)
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if address.family == socket.AF_INET and is_up.get(name)
    )
    return next((str(ip) for ip in found if not (ip.is_loopback or ip.is_link_local)), DEFAULT_HOST)
