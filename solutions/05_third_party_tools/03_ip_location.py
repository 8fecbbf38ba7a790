"""Do not believe every HTTP 200.

`locate` suggests where a traveller is. It has told one that they live in "None, None, Australia", crashed
for another on the office network, and placed a third in the city where our own server stands.

1. Join the city, the region and the country's name with ", ", leaving out any that is null. If all three
   are null, give an error result.
2. The service reports an address that it cannot locate as {"error": true, "reason": "..."}. Give an error
   result with that reason in it. Make `fetch` treat an HTTP 200 that is not JSON like its other failures.
3. If the argument is not an IPv4 or IPv6 address, make no request. Give an error result that quotes it. Do
   the same for one with a zone, as in "fe80::1%eth0": `ip_address` accepts almost any text after the `%`.

    locate.invoke({"address": "223.5.5.5"})  ->  "Hangzhou, Zhejiang, China"
"""

from ipaddress import ip_address

import httpx
from langchain.tools import BaseTool, ToolException, tool


def fetch(client: httpx.Client, address: str) -> dict:
    """The body of a successful reply."""
    unavailable = "The location service is unavailable. Ask the user where they are."
    # --- answer
    try:
        return client.get(f"https://ipapi.co/{address}/json/").raise_for_status().json()
    except (httpx.HTTPError, ValueError) as error:
        raise ToolException(unavailable) from error
    # --- stub
    # try:
    #     return client.get(f"https://ipapi.co/{address}/json/").raise_for_status().json()
    # except httpx.HTTPError as error:
    #     raise ToolException(unavailable) from error
    # --- end


def make_locate(client: httpx.Client) -> BaseTool:
    @tool
    def locate(address: str) -> str:
        """Say roughly where an IP address is."""
        # --- answer
        try:
            ip_address(address)
        except ValueError:
            raise ToolException(f"{address!r} is not an IP address.") from None
        if "%" in address:
            raise ToolException(f"{address!r} has a zone. Give the address alone.")
        body = fetch(client, address)
        if body.get("error"):
            raise ToolException(f"That address cannot be located: {body['reason']}.")
        known = [body[field] for field in ("city", "region", "country_name") if body[field]]
        if not known:
            raise ToolException("The service does not know where that is. Ask the user.")
        return ", ".join(known)
        # --- stub
        # body = fetch(client, address)
        # return f"{body['city']}, {body['region']}, {body['country_name']}"
        # --- end

    locate.handle_tool_error = True
    return locate
