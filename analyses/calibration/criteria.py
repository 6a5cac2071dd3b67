"""What a batch is judged by, and what its report says of who measured it."""

from dataclasses import dataclass

from analyses.fitting.inference import DEFAULT_CONFIDENCE

DEFAULT_LIMIT_PERCENT = 15.0


@dataclass(frozen=True)
class Criteria:
    limit_percent: float = DEFAULT_LIMIT_PERCENT  # allowed in a standard or control, and among replicates
    confidence: float = DEFAULT_CONFIDENCE


@dataclass(frozen=True)
class Particulars:
    """The head of a report. Each is free text, and is left as a line to write on where it is blank."""

    name: str = ""
    analyst: str = ""
    date: str = ""
