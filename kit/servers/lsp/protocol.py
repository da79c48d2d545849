"""Mends a leak in pygls, which keeps the future of every notification that it has handled."""

from concurrent.futures import Future
from typing import Any

from pygls.protocol import LanguageServerProtocol


class Protocol(LanguageServerProtocol):
    def _check_handler_result(self, future: Future[Any]) -> None:
        for key in [key for key, each in self._request_futures.items() if each is future]:
            del self._request_futures[key]
        super()._check_handler_result(future)
