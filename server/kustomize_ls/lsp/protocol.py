"""Sees that every request gets an answer. No other module touches private parts of pygls."""

from __future__ import annotations

import json
import logging
import math
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NoReturn

from cattrs import Converter
from lsprotocol import types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInternalError,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcMethodNotFound,
    JsonRpcParseError,
    JsonRpcRequestCancelled,
    JsonRpcServerNotInitialized,
)
from pygls.lsp.server import LanguageServer
from pygls.protocol import JsonRPCNotification, JsonRPCRequestMessage, LanguageServerProtocol

from kustomize_ls.lsp.decoding import Json, MessageDecoder

logger = logging.getLogger(__name__)

_DID_CHANGE = types.TEXT_DOCUMENT_DID_CHANGE


class Protocol(LanguageServerProtocol):
    """`on_lost_text` gets the URI, if that could be read, of an unreadable didOpen or didChange."""

    def __init__(self, server: LanguageServer, converter: Converter) -> None:
        super().__init__(server, converter)
        self.decoder = MessageDecoder(converter)
        self.on_lost_text: list[Callable[[str | None], None]] = []
        self._replaced: dict[str, Callable[[Any], None]] = {}
        self.unanswered = 0
        self.is_initialized = False
        self.has_exited = False

    @property
    def is_shut_down(self) -> bool:
        return self._shutdown

    def replace_builtin(self, method: str, handler: Callable[[Any], None]) -> None:
        """Of a notification. A feature would only run after pygls's own handler."""
        self._replaced[method] = handler

    def cancel_requests(self) -> None:
        for future in list(self._request_futures.values()):
            future.cancel()

    def receive_edit(self, body: bytes) -> bool:
        """Takes a didChange on the thread that read it, so that it waits for no other."""
        try:
            message = _loaded(body) if _DID_CHANGE.encode() in body else None
        except (ValueError, RecursionError):
            return False
        if not isinstance(message, dict) or message.get("method") != _DID_CHANGE or "id" in message:
            return False
        self._receive_notification(_DID_CHANGE, message.get("params"))
        return True

    def receive(self, body: bytes) -> None:
        try:
            message = _loaded(body)
        except (ValueError, RecursionError):
            problem = "is not JSON in UTF-8" if body else "has no valid Content-Length"
            self._refuse(None, JsonRpcParseError(f"The message {problem}"))
            if _DID_CHANGE.encode() in body:
                self._lose_text(None)
            return
        if not isinstance(message, dict):
            self._refuse(None, JsonRpcInvalidRequest("A message must be one object"))
        elif "method" not in message and (self._is_ours(message) or _is_response(message)):
            self._receive_response(message)
        elif "id" not in message and isinstance(message.get("method"), str):
            self._receive_notification(message["method"], message.get("params"))
        else:
            try:
                self._receive_request(message)
            except JsonRpcException as error:
                self._refuse(message.get("id"), error)

    def _receive_request(self, message: Json) -> None:
        method = message.get("method")
        if message.get("jsonrpc") != self.VERSION or not isinstance(method, str):
            raise JsonRpcInvalidRequest("A request needs 'jsonrpc': '2.0' and a 'method'")
        if not _is_id(message["id"]):
            raise JsonRpcInvalidRequest("'id' must be an integer or a string")
        if self.is_shut_down:
            raise JsonRpcInvalidRequest("The server was shut down")
        if not self.is_initialized and method != types.INITIALIZE:
            raise JsonRpcServerNotInitialized("The first request must be 'initialize'")
        if self.is_initialized and method == types.INITIALIZE:
            raise JsonRpcInvalidRequest("The server is already initialized")
        if not self._handles(method) or self.get_result_type(method) is None:
            raise JsonRpcMethodNotFound.of(method)
        params = self.decoder.params(method, message.get("params"))
        self.is_initialized = True
        self.unanswered += 1
        self.handle_message(JsonRPCRequestMessage(message["id"], method, self.VERSION, params))

    def _receive_notification(self, method: str, given: Any) -> None:
        self.has_exited |= method == types.EXIT
        is_known = method == types.CANCEL_REQUEST or self._handles(method)
        is_running = self.is_initialized and not self.is_shut_down and not self.has_exited
        if not is_running or not is_known or self.get_result_type(method):
            return
        try:
            params = self.decoder.params(method, given)
        except JsonRpcInvalidParams as error:
            logger.error("%s was ignored: %s", method, error.message)
            if method in (types.TEXT_DOCUMENT_DID_OPEN, _DID_CHANGE) and isinstance(given, dict):
                document = given.get("textDocument")
                uri = document.get("uri") if isinstance(document, dict) else None
                if isinstance(uri, str) or given.get("contentChanges"):
                    self._lose_text(uri if isinstance(uri, str) else None)
            return
        if method in self._replaced:
            self._replaced[method](params)
        elif not isinstance(params, types.CancelParams) or _is_id(params.id):
            self.handle_message(JsonRPCNotification(method, self.VERSION, params))

    def _receive_response(self, message: Json) -> None:
        """One that cannot be read is an error, so that nothing waits for ever."""
        if not self._is_ours(message):
            return
        key = message["id"]
        if message.get("error") is None:
            given = {"id": key, "result": message.get("result")}
            try:
                response = self.decoder.decode(given, self._result_types[key])
            except JsonRpcInvalidParams:
                pass
            else:
                self._handle_response(key, response.result)
                return
        self._handle_response(key, error=JsonRpcInternalError().to_response_error())

    def _is_ours(self, message: Json) -> bool:
        return isinstance(message.get("id"), str) and message["id"] in self._result_types

    def _handles(self, method: str) -> bool:
        return method in self.fm.features or method in self.fm.builtin_features

    def _lose_text(self, uri: str | None) -> None:
        for listener in self.on_lost_text if self.is_initialized else ():
            listener(uri)

    def _send_handler_result(self, future: Future[Any], *, msg_id: int | str) -> None:
        """pygls's own is silent if a result cannot be encoded, and logs a traceback for a "no"."""
        self._request_futures.pop(msg_id, None)
        self.unanswered -= 1
        try:
            if future.cancelled():
                raise JsonRpcRequestCancelled
            self._answer(msg_id, result=future.result())
        except JsonRpcException as error:
            self._refuse(msg_id, error)
        except OSError as error:
            self._refuse(msg_id, JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed))
        except Exception as error:
            logger.exception("A request failed")
            self._refuse(msg_id, JsonRpcInternalError(f"{type(error).__name__}: see the log"))

    def _refuse(self, key: object, error: JsonRpcException) -> None:
        is_fraction = isinstance(key, float) and math.isfinite(key)
        can_echo = is_fraction or _is_id(key)
        self._answer(key if can_echo else None, error=error.to_response_error())

    def _answer(self, key: object, **outcome: object) -> None:
        response = {"jsonrpc": self.VERSION, "id": key, **outcome}
        body = json.dumps(response, default=self._serialize_message)
        if self.writer:
            self.writer.write(body.encode())


def _is_id(value: object) -> bool:
    return type(value) in (int, str)


def _is_response(message: Json) -> bool:
    return "result" in message or "error" in message


def _loaded(body: bytes) -> Any:
    return json.loads(body.decode(), parse_constant=_refuse_constant)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")
