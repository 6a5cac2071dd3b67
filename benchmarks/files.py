"""Freshly generated data. Nothing is seeded, so that nothing can be tuned to it."""

from pathlib import Path

import numpy as np
import pandas as pd

random = np.random.default_rng()


def timed_table(rows: int) -> pd.DataFrame:
    """A table of the peers' shape: two decimals, an integer and a label."""
    x = random.uniform(1, 100, rows).round(3)
    return pd.DataFrame(
        {
            "x": x,
            "y": (60 + 2.5 * x + random.normal(0, 10, rows)).round(3),
            "count": random.integers(1, 1000, rows),
            "group": random.choice(["north", "south", "east", "west"], rows),
        }
    )


def wide_table(rows: int, predictors: int) -> pd.DataFrame:
    table = pd.DataFrame(random.normal(50, 10, (rows, predictors)).round(3)).add_prefix("x")
    return table.assign(y=(table.sum(axis=1) + random.normal(0, 10, rows)).round(3))


def csv(table: pd.DataFrame) -> bytes:
    return table.to_csv(index=False).encode()


def untidy_csv(table: pd.DataFrame) -> bytes:
    body = table[["group", "x", "y", "count"]].to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n")
    totals = ";".join(f"{table[name].sum():.3f}".replace(".", ",") for name in ("x", "y", "count"))
    return f"Messreihe Größe\r\n\r\n{body}Total;{totals}\r\n".encode("cp1252")


def saved(folder: Path, content: bytes) -> Path:
    path = folder / f"{random.integers(1 << 60):x}.csv"
    path.write_bytes(content)
    return path


def dose_response(rows: int, hill: float = 1.3) -> pd.DataFrame:
    """Points on a logistic curve. With a Hill slope of 1 it is also a Michaelis–Menten curve."""
    x = (10 ** random.uniform(-1, 2, rows)).round(3)
    return pd.DataFrame({"x": x, "y": (3 / (1 + (4 / x) ** hill) + random.normal(0, 0.1, rows)).round(3)})
