"""The API beside R alone, the permalink of a large analysis beside a small one's, and memory."""

import subprocess
from pathlib import Path

from benchmarks import files, servers
from benchmarks.timing import median_seconds, print_heading, print_row


def run(folder: Path) -> None:
    print_heading("What", "Showfit", "Against", "Ratio", "Target")
    million = files.csv(files.timed_table(1_000_000))
    with servers.showfit(folder) as server:
        _beside_r(server, "1,000,000 rows", "2×", servers.PEERS / "fit.R", files.saved(folder, million))
        wide = files.saved(folder, files.csv(files.wide_table(100_000, 10)))
        script = servers.PEERS / "several_predictors.R"
        _beside_r(server, "100,000 rows by 10 predictors", "1×", script, wide, y="y", x=[f"x{i}" for i in range(10)])
        crossed = {"y": "y", "x": ["x", "group"], "interact": "x:group"}
        script = servers.PEERS / "interaction.R"
        _beside_r(server, "1,000,000 rows with an interaction", "2×", script, files.saved(folder, million), **crossed)
        grouped = files.timed_table(1_000_000).assign(group=files.random.choice(list("ABCDEFGHIJ"), 1_000_000))
        script, path = servers.PEERS / "groups.R", files.saved(folder, files.csv(grouped))
        _beside_r(server, "1,000,000 rows by ten groups", "2×", script, path, y="y", x="x", by="group")
        _curves(server, folder)
        _permalinks(server, million)
    _memory(folder)


def _beside_r(server: servers.Server, what: str, target: str, script: Path, path: Path, **model: object) -> None:
    body = servers.form(file=path.read_bytes(), **model)
    own = median_seconds(lambda: server.create(body), runs=7)
    peer = float(subprocess.check_output(["Rscript", script, path, str(model.get("curve", ""))]))
    print_row(f"API, {what}", f"{own:.3f} s", f"R: {peer:.3f} s", f"{peer / own:.1f}×", target)


def _curves(server: servers.Server, folder: Path) -> None:
    for curve, hill in (("logistic4", 1.3), ("michaelis_menten", 1)):
        path = files.saved(folder, files.csv(files.dose_response(100_000, hill)))
        _beside_r(server, f"100,000 rows, {curve}", "2×", servers.PEERS / "curve.R", path, y="y", x="x", curve=curve)
    small = {"file": files.csv(files.dose_response(100)), "y": "y", "x": "x"}
    bodies = servers.form(**small, curve="logistic4"), servers.form(**small)
    own, line = (median_seconds(lambda body=body: server.create(body), runs=21) for body in bodies)
    shown = f"{own * 1000:.0f} ms", f"a line: {line * 1000:.0f} ms"
    print_row("API, 100 rows, logistic4", *shown, f"{own / line:.2f}×", "at most 3×")


def _permalinks(server: servers.Server, million: bytes) -> None:
    large, small = (
        f"/a/{server.create(servers.form(file=content))['id']}/"
        for content in (million, files.csv(files.timed_table(1000)))
    )
    own, other = (median_seconds(lambda path=path: server.get(path), runs=21) for path in (large, small))
    shown = f"{own * 1000:.0f} ms, {len(server.get(large)) / 1000:.0f} KB"
    against = f"1,000 rows: {other * 1000:.0f} ms"
    print_row("Permalink, 1,000,000 rows", shown, against, f"{own / other:.2f}×", "at most 1.5× and 300 KB")


def _memory(folder: Path) -> None:
    content = files.csv(files.timed_table(5_000_000))
    with servers.showfit(folder) as server:
        idle = _kilobytes(server.process.pid, "VmRSS")
        server.create(servers.form(file=content))
        added = (_kilobytes(server.process.pid, "VmHWM") - idle) * 1024
    sizes = f"{added / 1e6:.0f} MB", f"the file: {len(content) / 1e6:.0f} MB"
    print_row("Peak memory added by 5,000,000 rows", *sizes, f"{added / len(content):.1f}×", "at most 10×")


def _kilobytes(pid: int, measure: str) -> int:
    """The memory of a process and all below it, as Linux reports it."""
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    children = [
        int(child) for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()
    ]
    return int(status[measure].split()[0]) + sum(_kilobytes(child, measure) for child in children)
