"""The commands: init, stations, serve and link."""

import argparse
import asyncio
import logging
import os
import secrets
import sys
from pathlib import Path

import uvicorn
from dotenv import load_dotenv

from assistant.identity import ASSISTANT, Traveller, make_token

HOST = "127.0.0.1"
SETTINGS = Path(".env")
TEMPLATE = """\
# provider:model, such as openai:gpt-5-mini. Any more, after commas, take over when the first is down.
MODELS=
OPENAI_API_KEY=
# For any other server with OpenAI's API:
# OPENAI_BASE_URL=http://127.0.0.1:8080/v1
STATIONS_URL=http://127.0.0.1:8001/mcp
SIGN_IN_SECRET={}
STATIONS_SECRET={}
"""


def setting(name: str) -> str:
    return os.environ.get(name) or sys.exit(
        f"Set {name} in .env. `python -m assistant init` makes that file."
    )


def init(options: argparse.Namespace) -> None:
    if SETTINGS.exists():
        sys.exit("There is a .env here already, and it was left as it is.")
    SETTINGS.touch(mode=0o600)
    SETTINGS.write_text(TEMPLATE.format(secrets.token_hex(32), secrets.token_hex(32)), encoding="utf-8")
    print("Wrote .env. Set MODELS and its key there.")


def link(options: argparse.Namespace) -> None:
    token = make_token(Traveller(options.name), ASSISTANT, setting("SIGN_IN_SECRET"), seconds=24 * 3600)
    print(f"http://{HOST}:{options.port}/#{token}")


# The two servers import their libraries only when they start, since that takes seconds.


def stations(options: argparse.Namespace) -> None:
    from assistant.station_server import make_station_server

    uvicorn.run(make_station_server(setting("STATIONS_SECRET")).http_app(), host=HOST, port=options.port)


def serve(options: argparse.Namespace) -> None:
    from langchain.chat_models import init_chat_model

    from assistant.stations import Stations
    from assistant.web import make_app

    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("assistant").setLevel(logging.INFO)
    names = [name.strip() for name in setting("MODELS").split(",")]
    # The agent's middleware does the retrying. A streamed reply has token counts only if they are asked for.
    models = [init_chat_model(name, timeout=60, max_retries=0, stream_usage=True) for name in names]
    server = Stations(setting("STATIONS_URL"), setting("STATIONS_SECRET"))
    try:
        asyncio.run(server.tools())
    except Exception as error:
        sys.exit(f"Could not use {server.url}: {error}\nIs `python -m assistant stations` running?")
    uvicorn.run(
        make_app(models, server, setting("SIGN_IN_SECRET"), Path("data")), host=HOST, port=options.port
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m assistant")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for run, port, purpose in [
        (init, None, "write .env, with new secrets"),
        (stations, 8001, "run the sample MCP server"),
        (serve, 8000, "run the assistant"),
        (link, 8000, "print an address that signs a traveller in for a day"),
    ]:
        command = commands.add_parser(run.__name__, help=purpose)
        command.set_defaults(run=run)
        if port:
            command.add_argument("--port", type=int, default=port)
    commands.choices["link"].add_argument("name")
    options = parser.parse_args()
    load_dotenv(SETTINGS, encoding="utf-8-sig")
    options.run(options)


if __name__ == "__main__":
    main()
