"""A homework of 12 rows, in a class where everyone has handed in."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import Any

from benchmarks import files
from benchmarks.servers import Server, form

SMALL_CLASS, LARGE_CLASS = 30, 1000
_ROWS = 12


def features(server: Server, students: int) -> Iterator[tuple[str, Callable[[], object], Callable[[], object]]]:
    def call(path: str, body: Any = None, token: str = "") -> bytes:
        sent = ("POST", path, json.dumps(body).encode()) if body else ("GET", path)
        return server.send(*sent, Content_Type="application/json", Authorization=f"Bearer {token}")[1]

    def join() -> dict[str, Any]:
        return json.loads(call(f"{api}students/", {"name": f"Student {next(serial)}"}))

    def wrong_answers() -> dict[str, str]:
        """New wrong answers. Wrong work takes the longest to mark, and a repeat would not be marked at all."""
        return {"slope": f"9.{next(serial)}", "intercept": "3.2", "prediction": "17.5"}

    def hand_in() -> bytes:
        return call(f"{api}answers/", {"answers": wrong_answers()}, student["token"])

    def hand_in_by_page() -> object:
        return server.post(f"{page}hand-in/", form(student=student["id"], **wrong_answers()))

    def set_by_page() -> object:
        choices = {"ready_set": "line", "at": 5, "confidence": 0.95, "route": "sums", "notation": "b", "attempts": 2}
        body = form(form_id=next(serial), time_zone="UTC", answers_open="at_close", **choices)
        return server.post(f"/a/{analysis['id']}/homework/", body)

    serial = count()
    analysis = server.create(form(file=files.csv(files.timed_table(_ROWS)), y="y", x="x"))
    set_by_api = partial(call, "/api/assignments/", {"analysis": analysis["id"], "attempts": 20})
    homework = json.loads(set_by_api())
    page, api, token = f"/h/{homework['id']}/", f"/api/assignments/{homework['id']}/", homework["edit_token"]
    for _ in range(students):
        call(f"{api}answers/", {"answers": {"slope": "0"}}, join()["token"])
    server.get(f"{page}teach/{token}/")
    size = f"(a class of {SMALL_CLASS}; large: {LARGE_CLASS:,})"
    yield "Setting homework", set_by_page, set_by_api
    yield f"Joining it {size}", lambda: server.post(page, form(name=f"Student {next(serial)}")), join
    student = join()
    server.get(f"{page}me/{student['token']}/")
    yield "Handing in wrong answers", hand_in_by_page, hand_in
    yield "The class's marks", partial(server.get, f"{page}teacher/"), partial(call, f"{api}marks.csv", None, token)
