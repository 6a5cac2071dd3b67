"""Keeps secrets out of the log."""

import logging
import re

_ID_OR_TOKEN = re.compile(r"[0-9a-f]{24,}")


class HideSecrets(logging.Filter):
    """Django logs the path of a request that fails, and a path is all it takes to read or own an analysis."""

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = _ID_OR_TOKEN.sub("<hidden>", record.getMessage()), None
        return True
