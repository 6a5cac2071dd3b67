"""What the released commit could do, timed on it and on this one in turns, so that a slowdown shows."""

import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import features, files, servers
from benchmarks.servers import Server, form
from benchmarks.timing import in_turns, print_heading, print_row

RUNS = {features.SMALL: 21, features.LARGE: 5}


def run(folder: Path) -> None:
    print_heading("Milliseconds, now / released", *features.HEADINGS)
    lines: dict[str, list[str]] = {}
    ratios = []
    with servers.showfit(folder) as now, servers.released_showfit(folder) as released:
        for rows, runs in RUNS.items():
            for name, timings in _timings((now, released), rows, runs):
                lines.setdefault(name, []).extend(f"{own * 1000:,.0f} / {old * 1000:,.0f}" for own, old in timings)
                ratios += [own / old for own, old in timings]
    for name, cells in lines.items():
        print_row(name, *cells)
    print(f"\nTime now over time released: {statistics.geometric_mean(ratios):.2f}, at worst {max(ratios):.2f}")


def _timings(both: tuple[Server, Server], rows: int, runs: int) -> Iterator[tuple[str, list[list[float]]]]:
    """For each feature, both servers' seconds through the page, and then through the API."""
    for name, fields in features.released_uploads(rows):
        body = form(**fields)
        page = in_turns(*(partial(server.upload, body) for server in both), runs=runs)
        yield name, [page, in_turns(*(partial(server.create, body) for server in both), runs=runs)]
    body = form(file=files.csv(files.timed_table(rows)))
    ids = [server.create(body)["id"] for server in both]
    for name, page_path, api_path in features.RELEASED_VIEWS:
        timings = []
        for folder, path in (("/a", page_path), ("/api/analyses", api_path)):
            actions = (partial(server.get, f"{folder}/{pk}/{path}") for server, pk in zip(both, ids, strict=True))
            timings.append(in_turns(*actions, runs=runs))
        yield name, timings
