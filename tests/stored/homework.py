"""A homework for a stored database, and what it answers."""

from tests.homework.classes import CANVAS, right_answers
from tests.stored.answers import numbers_in


def make_homework(server, analysis):
    asked = {"questions": ["slope", "intercept", "r_squared"], "attempts": 2, "class_list": CANVAS, "route": "sums"}
    made = server.call("POST", "/api/assignments/", {"analysis": analysis["id"], "context": "Plots", **asked}).json
    api, token = f"/api/assignments/{made['id']}/", made["edit_token"]
    ana, bo = (server.call("POST", f"{api}students/", {"name": name}).json for name in ("Ana Rivera", "bchen"))
    right = right_answers(ana)
    for slope in (f"-{right['slope']}", right["slope"]):
        server.call("POST", f"{api}answers/", {"answers": {"slope": slope, "r_squared": "0.1"}}, ana["token"])
    granted = {"changed_mark": 2.5, "comment": "On paper", "extra_attempts": 1, "closes_at": "2199-01-01T09:00Z"}
    server.call("PATCH", f"{api}students/{bo['id']}/", granted, token)
    keys = {"id": made["id"], "teacher": token, "students": [ana["token"], bo["token"]]}
    return {"keys": keys, "answers": homework_answers(server, keys)}


def homework_answers(server, keys):
    api = f"/api/assignments/{keys['id']}/"
    work = [server.call("GET", f"{api}answers/", None, token).json for token in keys["students"]]
    attempts = [attempt for student in work for attempt in student["attempts"]]
    return {
        "asked": [server.call("GET", api).json[name] for name in ("context", "questions", "route", "at", "attempts")],
        "students": [[each[name] for name in ("name", "x", "y", "mark", "attempts_left", "comment")] for each in work],
        "attempts": [[each[name] for name in ("receipt", "answers", "earned", "verdicts")] for each in attempts],
        "costs": numbers_in(server.call("GET", f"{api}students/", None, keys["teacher"]).json["slips"]),
        "gradebook": server.call("GET", f"{api}gradebook.csv", None, keys["teacher"]).body.decode(),
    }
