"""One JSON message and its reply on each TCP connection."""

import hmac
import inspect
import json
import select
import socket
import socketserver
import threading
import time
import traceback
from collections.abc import Callable, Mapping
from types import UnionType
from typing import Any, get_args, get_origin

from ..refusal import Refusal

Json = dict[str, Any]

# A chunk of 24 MiB is 32 MiB in base64.
MOST_MESSAGE_BYTES = 40 * 2**20
MOST_CONNECTIONS = 64
SILENCE_SECONDS = 30
MESSAGE_SECONDS = 600


def success(result: Any) -> Json:
    return {"status": "success", "result": result}


def failure(message: str) -> Json:
    return {"status": "error", "message": message}


def reply_of(work: Callable[[], Any]) -> Json:
    try:
        return success(work())
    except Refusal as refusal:
        return failure(str(refusal))
    except OSError as error:
        return failure(error.strerror or str(error))
    except Exception as error:
        traceback.print_exc()
        place = traceback.extract_tb(error.__traceback__)[-1]
        return failure(f"{type(error).__name__} in {place.name}, line {place.lineno}: {str(error).strip()}")


def bound(handlers: Mapping[str, Callable[..., Any]], message: Json) -> Callable[[], Any]:
    """The message's handler, with the message's `params` as its arguments."""
    kind, params = message.get("type"), message.get("params") or {}
    if not isinstance(kind, str) or kind not in handlers:
        raise Refusal(f"this port has no command {kind!r}; it has {', '.join(sorted(handlers))}")
    try:
        arguments = inspect.signature(handlers[kind]).bind(**params)
    except TypeError as error:
        raise Refusal(f"the params of {kind} are wrong: {error}") from error
    for name, value in arguments.arguments.items():
        wanted = arguments.signature.parameters[name].annotation
        options = get_args(wanted) if isinstance(wanted, UnionType) else [wanted]
        if not any(isinstance(value, get_origin(option) or option) for option in options):
            raise Refusal(f"the param {name} of {kind} must be {inspect.formatannotation(wanted)}")
    return lambda: handlers[kind](*arguments.args, **arguments.kwargs)


def receive(connection: socket.socket) -> Json:
    """A message ends where its JSON is whole, so clients need send no terminator."""
    received, deadline = bytearray(), time.monotonic() + MESSAGE_SECONDS
    while True:
        chunk = connection.recv(2**20)
        received += chunk
        if len(received) > MOST_MESSAGE_BYTES:
            raise Refusal(f"the message is larger than {MOST_MESSAGE_BYTES // 2**20} MiB; send a file in chunks")
        if time.monotonic() > deadline:
            raise TimeoutError
        is_pausing = not select.select([connection], [], [], 0)[0]
        if chunk and not (is_pausing and received[-64:].rstrip().endswith(b"}")) and not is_garbage(received):
            continue
        try:
            message = json.loads(received)
        except (ValueError, RecursionError) as error:
            if chunk and not is_garbage(received) and not is_wrong_before_its_end(error):
                continue
            raise Refusal(f"the message is not JSON: {error}") from error
        if not isinstance(message, dict):
            raise Refusal("the message is not a JSON object")
        return message


def is_garbage(received: bytearray) -> bool:
    return received[:64].removeprefix(b"\xef\xbb\xbf").lstrip()[:1] not in (b"", b"{", b"\xef")


def is_wrong_before_its_end(error: Exception) -> bool:
    if not isinstance(error, json.JSONDecodeError):
        return True
    return error.pos < len(error.doc.rstrip()) and not error.msg.startswith("Unterminated")


class Port(socketserver.ThreadingTCPServer):
    daemon_threads = allow_reuse_address = True
    request_queue_size = 128

    def __init__(self, address: str, token: str, answer: Callable[[Json], Json]) -> None:
        host, _, port = address.rpartition(":")
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self.token, self.answer = token, answer
        self.places = threading.BoundedSemaphore(MOST_CONNECTIONS)
        try:
            super().__init__((host.strip("[]") or "127.0.0.1", int(port)), socketserver.BaseRequestHandler)
        except (OSError, ValueError, OverflowError) as error:
            raise Refusal(f"cannot listen on {address}: {error}") from error

    @property
    def address(self) -> str:
        host, port = self.socket.getsockname()[:2]
        return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"

    def finish_request(self, request: Any, client_address: Any) -> None:
        request.settimeout(SILENCE_SECONDS)
        try:
            request.sendall(json.dumps(self.reply_to(request)).encode() + b"\n")
            # Closing on unread bytes resets the connection, and the client would never see why it was refused.
            request.shutdown(socket.SHUT_WR)
            deadline = time.monotonic() + 5
            while time.monotonic() < deadline and request.recv(2**20):
                pass
        except OSError:
            pass  # The client has gone, and can ask again by the request's id.

    def reply_to(self, connection: socket.socket) -> Json:
        try:
            # Only reading holds a place, since that is what a stranger can make the server do.
            if not self.places.acquire(timeout=SILENCE_SECONDS):
                raise Refusal("too many messages are arriving at once")
            try:
                message = receive(connection)
            finally:
                self.places.release()
            token = message.pop("token", None)
            if not isinstance(token, str) or not hmac.compare_digest(
                token.encode(errors="replace"), self.token.encode()
            ):
                raise Refusal("the token is wrong")
            return self.answer(message)
        except Refusal as refusal:
            return failure(str(refusal))
