"""Where the web server listens, and who may use it."""

from dataclasses import dataclass, field
from ipaddress import ip_address


@dataclass(frozen=True)
class WebConfig:
    host: str = "127.0.0.1"
    port: int = 8080
    token: str | None = field(default=None, repr=False)

    @property
    def closed(self) -> bool:
        """Whether to refuse the page and the API: others can reach them, and no token is set."""
        return not is_loopback(self.host) and not self.token


def is_loopback(host: str) -> bool:
    """Goes by the text alone, with no DNS look-up: anyone can point a name at 127.0.0.1."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
