from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from analyses.models import Attempt, ClassList, Homework, Student, StudentKey
from tests.homework.classes import CANVAS, FALLING, FUTURE, KNOWN, MOODLE, PAST, Course, right_answers, rows_of
from tests.web.site import bearer

pytestmark = pytest.mark.django_db


def joined_with(course, numbers, name="Ana"):
    student = course.join(name)
    Student.objects.filter(pk=student["id"]).update(**numbers)
    return student


def code_of(response):
    return response.status_code, response.json()["error"]["code"]


def test_a_class_sets_joins_hands_in_and_gets_marks(client):
    course = Course(client)
    assert (course.response.status_code, course.made["url"]) == (201, f"http://testserver{course.page}")
    ana, bo, _ = course.join("Ana"), course.join("=Bo"), course.join("Cy")
    marked = course.hand_in(ana, **right_answers(ana)).json()
    assert (marked["score"], marked["out_of"], marked["verdicts"]["slope"]) == (2, 2, "right")
    assert course.hand_in(bo, slope=right_answers(ana)["slope"]).json()["score"] == 0
    assert course.marks() == {"Ana": "2", "'=Bo": "0", "Cy": ""}
    assert course.send("get", "answers/", ana["token"]).json()["x"] == ana["x"]


@pytest.mark.parametrize("again", ["ana lima", "  ANA   LIMA ", "Ana\u200b Lima", "Ａna Lima"])
def test_a_name_is_taken_however_it_is_typed(client, again):
    course = Course(client)
    course.join("Ana Lima")
    assert code_of(course.send("post", "students/", name=again)) == (409, "name_taken")


def test_what_follows_from_a_slip_earns_its_mark_and_the_slip_is_named(client):
    course = Course(client, questions=["slope", "intercept", "prediction"])
    marked = course.hand_in(joined_with(course, KNOWN), slope="-1.923", intercept="93.62", prediction="82.08").json()
    assert marked["earned"] == {"slope": False, "intercept": True, "prediction": True}
    assert (marked["first_error"]["step"], marked["first_error"]["slip"]) == ("slope", "sign")
    register = course.teacher("get", "students/").json()
    assert register["marks_lost"][0] == {"step": "slope", "students": 1}
    assert register["slips"] == [{"step": "slope", "slip": "sign", "students": 1}]


def test_attempts_run_out_but_repeats_blanks_and_typos_cost_none_and_the_best_counts(client):
    course = Course(client)
    ana = joined_with(course, KNOWN)
    first = course.hand_in(ana, slope="1.923").json()
    assert course.hand_in(ana, slope=" 1.923", r_squared=None).json() == first
    assert code_of(course.hand_in(ana, slope="")) == (422, "no_answers")
    assert code_of(course.hand_in(ana, slope="two")) == (422, "unreadable_answer")
    assert code_of(course.hand_in(ana, slop="2")) == (422, "unknown_answer")
    assert course.hand_in(ana, slope="7").json()["attempts_left"] == 0
    assert code_of(course.hand_in(ana, slope="1.923", r_squared="0.26")) == (403, "no_attempts_left")
    assert course.marks() == {"Ana": "1"}


def test_an_unconfirmed_answer_is_completed_for_free_but_a_wrong_one_stays(client):
    course = Course(client, questions=["intercept", "t"], attempts=1)
    ana = joined_with(course, FALLING)
    first = course.hand_in(ana, intercept="50", t="-25.29").json()
    assert (first["score"], first["verdicts"]["t"], first["may_complete"]) == (0, "unconfirmed", True)
    assert first["unconfirmed"][0]["needs"] == "se_slope"
    assert code_of(course.hand_in(ana, intercept="23.05", t="-25.29", se_slope="0.07")) == (403, "no_attempts_left")
    second = course.hand_in(ana, se_slope="0.07", slope="-1.77").json()
    assert (second["score"], second["attempt"], second["receipt"]) == (1, 1, first["receipt"])
    assert course.hand_in(ana, se_slope="0.07", slope="-1.77").json() == second


def test_completing_is_no_endless_free_guess(client):
    course = Course(client, questions=["t"], attempts=1)
    ana = joined_with(course, FALLING)
    statuses = [course.hand_in(ana, t=f"-25.2{digit}").status_code for digit in "98765"]
    assert statuses == [200, 200, 200, 200, 403]


def test_after_closing_only_a_student_with_more_time_hands_in(client):
    course = Course(client)
    ana, bo = course.join("Ana"), course.join("Bo")
    course.teacher("patch", closes_at=PAST)
    course.teacher("patch", f"students/{ana['id']}/", closes_at=FUTURE)
    assert course.hand_in(ana, slope="1").status_code == 200
    assert code_of(course.hand_in(bo, slope="1")) == (403, "closed")
    assert code_of(course.send("post", "students/", name="Cy")) == (403, "closed")


def test_the_teacher_changes_a_mark_replaces_a_link_and_frees_a_name(client):
    course = Course(client)
    empty = Homework.objects.get().stored_bytes
    ana = course.join("Ana")
    course.hand_in(ana, slope="100")
    path = f"students/{ana['id']}/"
    assert course.teacher("patch", path, changed_mark=3).status_code == 422
    course.teacher("patch", path, changed_mark=1.5)
    renewed = course.teacher("post", f"{path}link/").json()
    assert course.send("get", "answers/", ana["token"]).status_code == 403
    assert course.send("get", "answers/", renewed["token"]).json()["mark"] == 1.5
    assert course.teacher("delete", path).status_code == 204
    assert (Attempt.objects.count(), Homework.objects.get().stored_bytes) == (0, empty)
    assert course.join("ana")["attempts_left"] == 2


def test_what_is_asked_is_fixed_by_the_first_hand_in(client):
    course = Course(client)
    assert course.teacher("patch", questions=["r", "slope"]).status_code == 200
    course.hand_in(course.join("Ana"), slope="1")
    assert code_of(course.teacher("patch", questions=["slope"])) == (422, "work_handed_in")
    assert course.teacher("patch", attempts=3).json()["questions"] == ["r", "slope"]


def test_tokens_open_only_what_is_theirs(client):
    course, other = Course(client), Course(client)
    ana, bo = course.join("Ana"), course.join("Bo")
    for method, path in [("get", "marks.csv"), ("get", "students/"), ("get", f"students/{bo['id']}/"), ("delete", "")]:
        tokens = (None, ana["token"], other.made["edit_token"], course.analysis["edit_token"])
        assert [course.send(method, path, token).status_code for token in tokens] == [401, 403, 403, 403]
    assert other.hand_in(ana, slope="1").status_code == 403
    assert course.analysis["id"] not in course.send("get", "").text
    assert not StudentKey.objects.filter(digest=ana["token"])
    renewed = course.teacher("post", "revoke/").json()["edit_token"]
    assert (course.teacher("get", "marks.csv").status_code, course.send("get", "marks.csv", renewed).status_code) == (
        403,
        200,
    )


def test_only_those_on_the_list_join_once_each_and_marks_go_back_to_canvas(client):
    course = Course(client, class_list=CANVAS)
    ana = course.join("arivera")
    assert "Rivera" not in str(ana) + course.send("get", "answers/", ana["token"]).text
    assert code_of(course.send("post", "students/", name="S1")) == (409, "name_taken")
    assert code_of(course.send("post", "students/", name="Eve")) == (403, "not_on_the_list")
    course.hand_in(ana, slope=right_answers(ana)["slope"])
    rows = rows_of(course.teacher("get", "gradebook.csv", column="Regression (102)").content)
    assert [(row["ID"], row["Regression (102)"]) for row in rows] == [("", "10"), ("11", "5"), ("12", ""), ("13", "")]


def test_a_list_given_later_takes_in_those_who_joined(client):
    course = Course(client, title="Lines")
    jose, _ = course.join("jose nunez"), course.join("Visitor")
    course.hand_in(jose, **right_answers(jose))
    course.teacher("patch", class_list=MOODLE)
    assert course.marks() == {"José Núñez": "2", "Mary O'Neil": "", "Visitor": ""}
    assert [row["Lines"] for row in rows_of(course.teacher("get", "gradebook.csv").content)] == ["2", "-"]
    assert course.send("post", "students/", name="4401").status_code == 409


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"questions": []}, "no_questions"),
        ({"questions": ["gradient"]}, "unknown_question"),
        ({"attempts": 0}, "bad_option"),
        ({"attempts": 10**30}, "bad_option"),
        ({"closes_at": PAST}, "bad_option"),
        ({"closes_at": "2199-01-01T00:00"}, "bad_option"),
        ({"time_zone": "Paris"}, "bad_option"),
        ({"confidence": 95}, "bad_option"),
        ({"confidence": "NaN"}, "bad_option"),
        ({"at": 1e300}, "out_of_range"),
        ({"context": "x" * 1001}, "bad_option"),
        ({"text": "x,y\n1,5\n2,5\n3,5\n"}, "no_variation"),
        ({"text": "x,y\n" + "".join(f"{x},{x % 7}\n" for x in range(101))}, "wrong_size"),
        ({"text": "x,y\n1,1e30\n2,3e30\n3,4e30\n"}, "too_many_digits"),
    ],
)
def test_what_cannot_be_set_is_refused(client, fields, code):
    assert code_of(Course(client, **fields).response) == (422, code)
    assert not Homework.objects.exists()


def test_worked_out_values_are_rounded_for_work_by_hand(client):
    course = Course(client, text="x,y\n" + "".join(f"{x / 7},{(x * x) / 3}\n" for x in range(1, 9)))
    student = course.join("Ana")
    assert max(map(len, student["x"] + student["y"])) <= 6


def test_it_outlives_its_analysis_and_deleting_it_erases_every_name(client):
    course = Course(client, class_list="Ana\nBo")
    assert client.delete(f"/api/analyses/{course.analysis['id']}/", headers=bearer(course.analysis)).status_code == 204
    ana = course.join("Ana")
    assert course.hand_in(ana, **right_answers(ana)).json()["score"] == 2
    assert course.teacher("delete").status_code == 204
    assert not any(model.objects.exists() for model in (Homework, ClassList, Student, StudentKey, Attempt))
    assert code_of(course.hand_in(ana, slope="1")) == (410, "deleted")


def test_the_storage_cap_covers_homework(client, settings):
    course = Course(client)
    ana = course.join("Ana")
    settings.SHOWFIT_MAX_STORED_BYTES = 10**6
    Homework.objects.update(stored_bytes=10**6)
    assert code_of(course.hand_in(ana, slope="1")) == (507, "storage_full")
    assert client.post("/api/analyses/", {"text": "x,y\n1,2\n2,4\n3,7"}).status_code == 507


def test_remove_old_takes_only_homework_that_is_over(client):
    over, due, extended, busy = (Course(client) for _ in range(4))
    due.teacher("patch", closes_at=FUTURE)
    extended.teacher("patch", f"students/{extended.join('Ana')['id']}/", closes_at=FUTURE)
    over.join("Bo")
    Homework.objects.update(last_used_at=timezone.now() - timedelta(days=31))
    busy.join("Cy")
    assert call_command("remove_old", days=30) == "Analyses deleted: 0\nHomeworks deleted: 1"
    assert [each.send("get", "").status_code for each in (over, due, extended, busy)] == [410, 200, 200, 200]
