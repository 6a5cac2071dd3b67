"""Every feature through the page and the API, small and large."""

import io
import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks import comparing, files, homework, servers
from benchmarks.servers import Server, form
from benchmarks.timing import median_seconds, print_heading, print_row

SMALL, LARGE = 100, 1_000_000
HEADINGS = [f"{way}, {rows:,} rows" for rows in (SMALL, LARGE) for way in ("Page", "API")]
# A name, and the ends of its addresses as a page and in the API.
RELEASED_VIEWS = (
    ("Opening a result", "", ""),
    ("Prediction", "?at=12.5", "predict/?x=12.5"),
    ("Calibration", "calibration/", "inverse/?y=150"),
    ("Data as CSV", "data.csv", "data.csv"),
)
Action = Callable[[], object] | None


def run(folder: Path) -> None:
    with servers.showfit(folder) as server:
        small, large = (
            {name: [_milliseconds(action) for action in actions] for name, *actions in _features(server, rows)}
            for rows in (SMALL, LARGE)
        )
    print_heading("Milliseconds", *HEADINGS)
    for name in small:
        print_row(name, *small[name], *large.get(name, ("", "")))


def _milliseconds(action: Action) -> str:
    return "" if action is None else f"{median_seconds(action, runs=3) * 1000:,.0f}"


def _features(server: Server, rows: int) -> Iterator[tuple[str, Action, Action]]:
    for name, fields in chain(released_uploads(rows), _later_uploads(rows)):
        body = form(**fields)
        yield name, partial(server.upload, body), partial(server.create, body)
    content = files.csv(files.timed_table(rows))
    page = server.post("/", form(file=content))[0]
    created = server.create(form(file=content))
    api = f"/api/analyses/{created['id']}/"
    copy = form(**{"from": created["id"], "x": "y", "y": "x"})
    refits = (form(x="count", title=f"Refit {number}") for number in count())  # A repeat would not be saved.
    yield "Changing a column", lambda: server.post(f"{page}refit/", next(refits)), partial(server.create, copy)
    for_rows = partial(server.post, f"{page}predict/", form(file=content, do="source=file"))
    yield "Predicting for a file", for_rows, partial(server.post, f"{api}predict/", form(file=content))
    like = form(file=content, like=created["id"])
    yield "The same model on another file", partial(server.upload, like), partial(server.create, like)
    for name, page_path, api_path in (
        *RELEASED_VIEWS,
        ("A quantity from the slope", "?quantity=1/slope", "quantity/?quantity=1/slope"),
        ("Looking first", "look/", "columns/"),
        ("The data in full, as CSV", "data.csv?columns=all", None),
        ("Python script", "regression.py", None),
        ("R script", "regression.R", None),
        ("A diagnostic chart", "charts/qq.json", None),
        ("A chart to hand in", "charts/scatter/?axes=log_xy&show_equation=1&chart_title=Title", None),
        ("How the data was read", "reading/", None),
        ("Previewing a calculated column", "options/?calculated=ln(x/count)", None),
        ("Choosing a curve", "curves/", None),
        ("Choosing a filter", "options/?where=group", None),
    ):
        yield (
            name,
            partial(server.get, page + page_path),
            None if api_path is None else partial(server.get, api + api_path),
        )
    answers = json.dumps({"answers": {"mean_x": "50", "slope": "0.39", "t": "12", "r_squared": "0.9"}}).encode()
    check = partial(server.send, "POST", f"{api}check/", answers, Content_Type="application/json")
    yield "Check my work", partial(server.get, f"{page}work/"), check
    yield from _lab_features(server, page, api)
    yield from comparing.features(server, content)
    if rows == SMALL:
        yield "The live view", partial(server.get, f"{page}live/"), None
        cells = files.timed_table(rows)[["x", "y"]].to_csv(sep="\t", index=False)
        yield "The chart beside the grid", partial(server.post, "/typed-chart/", form(grid=cells)), None
    yield "My analyses", partial(server.get, "/mine/"), None
    yield from homework.features(server, homework.SMALL_CLASS if rows == SMALL else homework.LARGE_CLASS)


def _lab_features(server: Server, page: str, api: str) -> Iterator[tuple[str, Action, Action]]:
    """The lab's features to time. A batch and a run are the same size in both columns."""
    yield "Standard additions", partial(server.get, f"{page}additions/"), partial(server.get, f"{api}additions/")
    text = "name,rep 1,rep 2,dilution\n" + "".join(
        f"S{at},{100 + at / 7:.2f},{101 + at / 7:.2f},10\n" for at in range(384)
    )
    as_json = partial(
        server.send, "POST", f"{api}unknowns/", json.dumps({"text": text}).encode(), Content_Type="application/json"
    )
    yield "384 unknowns", partial(server.post, f"{page}calibration/", form(unknowns=text)), as_json
    samples = [("Standard", level, level) for level in (1, 2, 5, 10, 20, 50, 100)] + [("QC", 30, 30)]
    samples += [("Unknown", "", 2 + at) for at in range(88)]
    run = "Name,Type,Analyte,Conc,Area,IS\n" + "".join(
        f"S{at},{kind},A{analyte},{known},{held * (500 + analyte) + at * 37 % 50},{5000 + at}\n"
        for analyte in range(10)
        for at, (kind, known, held) in enumerate(samples)
    )
    created = server.create(form(text=run))
    through_api = partial(
        server.send, "GET", f"/api/analyses/{created['id']}/run/", None, Authorization=f"Bearer {created['edit_token']}"
    )
    yield "A run: 10 analytes in 96 samples", partial(server.post, "/?next=calibration", form(text=run)), through_api


def released_uploads(rows: int) -> Iterator[tuple[str, dict[str, Any]]]:
    """The files and models that the released commit takes too."""
    table = files.timed_table(rows)
    plain = {"file": files.csv(table), "y": "y", "x": "x"}
    yield "A clean CSV", plain
    yield "Pasted text", {"text": plain["file"].decode()}
    yield "An untidy CSV", {"file": files.untidy_csv(table)}
    yield "Full-precision numbers", {"file": files.csv(table[["x", "y"]] / 7)}
    dated = table[["y"]].set_index(pd.date_range("2020-01-13", periods=rows, freq="7min", name="time"))
    yield "Dates", {"file": dated.to_csv(date_format="%d/%m/%Y %H:%M").encode()}
    yield "Parquet", {"file": table.to_parquet()}
    workbook = io.BytesIO()
    table[: max(rows // 10, SMALL)].to_excel(workbook, index=False)
    yield "A workbook (large: 100,000 rows)", {"file": workbook.getvalue()}
    yield "200 columns (large: 20,000 rows)", {"file": files.csv(files.wide_table(max(rows // 50, SMALL), 199))}
    wide = files.csv(files.wide_table(max(rows // 10, SMALL), 50))
    yield "50 predictors (large: 100,000 rows)", {"file": wide, "y": "y", "x": [f"x{i}" for i in range(50)]}
    yield "Categories", plain | {"x": ["x", "group"]}
    yield "Degree 5", plain | {"degree": 5}
    yield "Weights 1/x²", plain | {"weights": "1/x^2"}
    yield "Logs and robust errors", plain | {"x_transform": "ln", "y_transform": "ln", "robust": "true"}


def _later_uploads(rows: int) -> Iterator[tuple[str, dict[str, Any]]]:
    table = files.timed_table(rows)
    plain = {"file": files.csv(table), "y": "y", "x": "x"}
    yield "Calculated columns", plain | {"y": "y^2", "x": ["1/(x + 273.15)", "x/count", "mean(x, count, 3)"]}
    yield (
        "An interaction of three",
        plain | {"x": ["x", "count", "group"], "interact": ["x:count", "x:group", "count:group", "x:count:group"]},
    )
    doses = plain | {"file": files.csv(files.dose_response(rows))}
    yield "A named curve", doses | {"curve": "logistic4"}
    yield "An equation, with no start", doses | {"equation": "a*x^n/(K^n + x^n)"}
    yield "A line for each group", plain | {"by": "group"}
    yield "Two columns of y", plain | {"y": ["y", "count"]}
    yield "Error bars from a column", plain | {"uncertainty": "y=sqrt(count)"}
    with_margins = table[["x"]].assign(y=table["y"].astype(str) + " ± " + (table["count"] / 50).astype(str))
    yield "Error bars in ± cells", plain | {"file": files.csv(with_margins)}
    yield "York's line", plain | {"uncertainty": ["y=sqrt(count)", "x=1%"]}
