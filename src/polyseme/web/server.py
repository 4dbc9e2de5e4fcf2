"""Listening on a port, and running the application there."""

import asyncio
import logging
import socket
from collections.abc import Iterable
from ipaddress import ip_address

import uvicorn

from polyseme.errors import InputError
from polyseme.tagging.threads import one_blas_thread
from polyseme.web.admission import PATIENCE
from polyseme.web.app import create_app
from polyseme.web.guard import name_in
from polyseme.web.served import Served

_LAST_SECONDS = 2  # for the requests under way when the server is told to stop


class Server:
    """It has its port from the start, so that a port in use shows before a model is loaded."""

    def __init__(self, host: str, port: int, names: Iterable[str] = ()) -> None:
        self._names = [*names]
        for name in self._names:
            if not name_in(name):
                raise InputError(f"--allow-host takes a name, such as notes.example, not {name!r}")
        if not host:  # to the system, that means every address
            raise InputError("--host is empty; give an address, or 0.0.0.0 for all")
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._socket = socket.create_server((host, port), family=family)
        except (OSError, TypeError) as error:  # the latter for a name that cannot be encoded
            cause = str(getattr(error, "strerror", error)).partition(" (while")[0].lower()
            raise InputError(
                f"cannot listen on {host}, port {port} ({cause}); give another --port or --host"
            ) from None
        # asyncio sets this only on sockets of its own making; without it answers wait 40 ms.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address, port = self._socket.getsockname()[:2]
        self.is_public = not ip_address(address).is_loopback
        if ip_address(address).is_unspecified:
            address = "localhost"
        self.url = f"http://{f'[{address}]' if ':' in address else address}:{port}/"
        if host not in (address, "localhost"):
            self._names.append(host)
        if self.is_public:
            self._names.append(socket.gethostname())

    @one_blas_thread()  # or an answer would depend on what else is being answered
    def run(self, served: Served) -> None:
        """Answer until a signal comes."""
        config = uvicorn.Config(
            create_app(served, self._names, self.is_public),
            log_level="warning",
            access_log=False,
            http="h11",  # httptools, where it is installed, puts no limit on a request's headers
            proxy_headers=False,
            server_header=False,
            lifespan="off",
            ws="none",
            timeout_keep_alive=PATIENCE,
            timeout_graceful_shutdown=_LAST_SECONDS,
        )
        logging.getLogger("uvicorn.error").addFilter(_is_news)
        uvicorn.Server(config).run([self._socket])


def _is_news(record: logging.LogRecord) -> bool:
    """A request that is cut short by Ctrl-C deserves no report."""
    is_cut = record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError)
    return not (is_cut or "graceful shutdown" in str(record.msg))
