"""Who sent a request, and to which address. Everything downstream asks the request, as if there were no proxy."""

from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin


class ProxyMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> None:
        meta = request.META
        # Showfit speaks no TLS itself, so an https site is behind a proxy, whether or not that proxy is believed.
        scheme = "https" if settings.SHOWFIT_PUBLIC_URL.startswith("https:") else "http"
        forwarded = meta.get("HTTP_X_FORWARDED_PROTO")
        if forwarded in ("http", "https") and _is_proxy(parse_address(meta["REMOTE_ADDR"])):
            scheme = forwarded
        meta["REMOTE_ADDR"] = visitor_address(meta["REMOTE_ADDR"], meta.get("HTTP_X_FORWARDED_FOR", ""))
        meta["wsgi.url_scheme"] = scheme
        if settings.SHOWFIT_PUBLIC_URL:
            # build_absolute_uri() starts from this, so links are right whatever Host the proxy passes on.
            request._current_scheme_host = settings.SHOWFIT_PUBLIC_URL  # type: ignore[attr-defined]


def visitor_address(peer: str, forwarded_for: str) -> str:
    """The first address that is not a trusted proxy's, going back from the peer. Any before it may be made up."""
    sender, hops = parse_address(peer), forwarded_for.split(",")
    while hops and _is_proxy(sender) and (hop := parse_address(hops.pop())):
        sender = hop
    return str(sender or peer)


def parse_address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _is_proxy(address: IPv4Address | IPv6Address | None) -> bool:
    return address is not None and any(address in network for network in settings.SHOWFIT_TRUSTED_PROXIES)
