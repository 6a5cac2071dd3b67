"""NIST's non-linear reference sets, read from their files."""

import math
import re
from dataclasses import dataclass

NAMES = re.findall(
    r"\w+",
    "Bennett5 BoxBOD Chwirut1 Chwirut2 DanWood ENSO Eckerle4 Gauss1 Gauss2 Gauss3 Hahn1 Kirby2 Lanczos1 Lanczos2 "
    "Lanczos3 MGH09 MGH10 MGH17 Misra1a Misra1b Misra1c Misra1d Nelson Rat42 Rat43 Roszman1 Thurber",
)


@dataclass(frozen=True)
class CurveReference:
    text: str
    y: str
    equation: str
    starts: dict[str, tuple[str, str]]  # the far one, then the near one
    estimates: dict[str, float]
    std_errors: dict[str, float]
    ss_residual: float

    def fields(self, start=None):
        starts = [] if start is None else [f"{name}={values[start]}" for name, values in self.starts.items()]
        return {"text": self.text, "y": self.y, "equation": self.equation, "start": starts}


def load(folder, name):
    lines = (folder / f"{name}.dat").read_text().splitlines()
    head = "\n".join(lines[:60])
    left, right = re.search(r"^\s+(y|log\[y\])\s+=(.*?)\+\s+e\s*$", head, re.M | re.S).groups()
    equation = " ".join(right.translate(str.maketrans("[]", "()")).replace("arctan", "atan").split())
    rows = re.findall(r"^\s+(b\d) =\s+(\S+)\s+(\S+)\s+(\S+)\s+(\S+)", head, re.M)
    return CurveReference(
        text="\n".join(",".join(line.split()) for line in [lines[59].removeprefix("Data:"), *lines[60:]]),
        y="y" if left == "y" else "ln(y)",
        equation=equation,
        starts={row[0]: row[1:3] for row in rows},
        estimates={row[0]: float(row[3]) for row in rows},
        std_errors={row[0]: float(row[4]) for row in rows},
        ss_residual=float(re.search(r"Residual Sum of Squares:\s+(\S+)", head)[1]),
    )


def digits(found, certified):
    """The certified values hold 11."""
    return min(11.0, -math.log10(abs(found / certified - 1) or 1e-11))
