"""Make the machine's proxy settings fit for clients that talk to a server on loopback."""

import os
import re
from urllib.request import getproxies

LOOPBACK = ("127.0.0.1", "localhost")
# httpx will not make a client, even for an exempt host, if a proxy has one of these schemes.
OTHER_SOCKS = re.compile(r"^socks(4a?)?://", re.IGNORECASE)


def reach_loopback_directly() -> None:
    """Exempt loopback from any proxy, in this process. Other hosts still go through the proxy."""
    configured = getproxies()
    proxies = {scheme: configured[scheme] for scheme in ("http", "https", "all") if scheme in configured}
    if not proxies:
        return
    # Clients prefer lower-case names. Once any is set they ignore the proxy in the settings of Windows or
    # macOS, so that one is written out too.
    for scheme, address in proxies.items():
        os.environ[f"{scheme}_proxy"] = OTHER_SOCKS.sub("socks5://", address)
    exempt = [host.strip() for host in configured.get("no", "").split(",") if host.strip()]
    if exempt != ["*"]:  # which means every host only while it stands alone
        os.environ["no_proxy"] = ",".join(dict.fromkeys([*exempt, *LOOPBACK]))
