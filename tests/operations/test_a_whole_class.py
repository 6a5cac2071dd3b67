"""300 students at once on a real server, which is then killed while they hand in again."""

import http.client
import json
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from tests.homework.classes import right_answers, rows_of
from tests.operations.servers import Server, line, needs_linux, running_processes, showfit, wait_until
from tests.operations.test_postgresql import URL, new_database  # noqa: F401

pytestmark = [needs_linux, pytest.mark.database]
STUDENTS = 300


@pytest.fixture
def database(request):
    """Server settings for whichever database the tests are running on."""
    return {"DATABASE_URL": request.getfixturevalue("new_database")()} if URL else {}


def at_once(work, items):
    start = threading.Barrier(len(items))
    with ThreadPoolExecutor(len(items)) as clients:
        return list(clients.map(lambda item: (start.wait(), work(item))[1], items))


def test_a_class_joins_and_hands_in_at_once_and_a_kill_loses_nothing(tmp_path, database):
    def join_and_hand_in(number):
        joined = server.call("POST", f"{api}students/", {"name": f"Student {number}"})
        assert joined.status == 201, joined.body
        slope = {"slope": right_answers(joined.json)["slope"]}
        marked = server.call("POST", f"{api}answers/", {"answers": slope}, joined.json["token"])
        assert (marked.status, marked.json.get("score")) == (200, 1), marked.body
        return joined.json

    def improve(student):
        with suppress(OSError, http.client.HTTPException):
            marked = server.call("POST", f"{api}answers/", {"answers": right_answers(student)}, student["token"])
            receipts[student["name"]] = marked.json["receipt"]
        with killing:
            if len(receipts) >= 40 and server.process.poll() is None:
                for pid in (server.process.pid, *server.children()):
                    os.kill(pid, signal.SIGKILL)
                    killed.add(pid)
                server.process.wait()

    def marks(server):
        return {row["student"]: row for row in rows_of(server.call("GET", f"{api}marks.csv", None, token).body)}

    receipts, killing, killed = {}, threading.Lock(), set()
    with Server(tmp_path / "data", WORKERS=2, **database) as server:
        asked = {"analysis": server.create(line(slope=3))["id"], "questions": ["slope", "intercept"], "attempts": 3}
        homework = server.call("POST", "/api/assignments/", asked).json
        api, token = f"/api/assignments/{homework['id']}/", homework["edit_token"]
        students = at_once(join_and_hand_in, range(STUDENTS))
        assert len({json.dumps([student["x"], student["y"]]) for student in students}) == STUDENTS
        assert [row["score"] for row in marks(server).values()] == ["1"] * STUDENTS

        rivals = at_once(lambda _: server.call("POST", f"{api}students/", {"name": "Twin"}), range(8))
        assert sorted(answer.status for answer in rivals) == [201] + [409] * 7
        twin = next(answer.json["token"] for answer in rivals if answer.status == 201)

        def hand_in(slope):
            return server.call("POST", f"{api}answers/", {"answers": {"slope": slope}}, twin)

        assert {answer.json["attempt"] for answer in at_once(hand_in, ["500"] * 8)} == {1}
        assert sorted(answer.status for answer in at_once(hand_in, [*range(600, 608)])) == [200] * 2 + [403] * 6
        assert "ERROR" not in server.log.read_text()
        at_once(improve, students)
    wait_until(lambda: not killed & running_processes().keys())
    assert 40 <= len(receipts) < STUDENTS

    folder = server.folder
    if not database:  # What is served next is a backup of what the kill left.
        folder = tmp_path / "restored"
        folder.mkdir()
        assert showfit(server.folder, "backup", folder / "showfit.sqlite3").returncode == 0
        (server.folder / "showfit-static").rename(folder / "showfit-static")
    with Server(folder, WORKERS=1, **database) as again:
        kept = marks(again)
        assert {name: (kept[name]["receipt"], kept[name]["score"]) for name in receipts} == {
            name: (receipt, "2") for name, receipt in receipts.items()
        }
        assert all(kept[student["name"]]["score"] in ("1", "2") for student in students)
        assert again.call("GET", f"{api}answers/", None, students[0]["token"]).json["y"] == students[0]["y"]
