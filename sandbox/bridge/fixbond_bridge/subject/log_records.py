"""Hands the subject's log records to the judge's loggers."""

import logging

from ..wire.peer import Notice

_RECORD_FIELDS = frozenset(vars(logging.makeLogRecord({}))) | {"message", "asctime"}


class _Forwarder(logging.Handler):
    def __init__(self, notices: list[Notice]) -> None:
        super().__init__()
        self._notices = notices

    def forward(self, record: logging.LogRecord, last: str | None) -> None:
        try:
            trace = logging.Formatter().formatException(record.exc_info) if record.exc_info else None
            extras = tuple(item for item in vars(record).items() if item[0] not in _RECORD_FIELDS)
            self._notices.append(("log", record.name, record.levelno, record.getMessage(), trace, extras, last))
        except Exception:
            self.handleError(record)

    def emit(self, record: logging.LogRecord) -> None:
        self.forward(record, None)


def forward_log_records(notices: list[Notice]) -> None:
    forwarder, call_handlers = _Forwarder(notices), logging.Logger.callHandlers
    logging.getLogger().addHandler(forwarder)

    def call_and_forward(logger: logging.Logger, record: logging.LogRecord) -> None:
        call_handlers(logger, record)
        while logger.propagate and logger.parent is not None:
            logger = logger.parent
        # The record never reached the root, but a test may have a handler further down, as `assertLogs` has.
        if logger.parent is not None:
            forwarder.forward(record, logger.name)

    logging.Logger.callHandlers = call_and_forward  # type: ignore[assignment,method-assign]
