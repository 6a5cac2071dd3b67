import re
from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from analyses.marking.exercise import STEPS
from analyses.models import Attempt, Homework, Student
from tests.homework.classes import CANVAS, FALLING, FUTURE, KNOWN, PAST, Course
from tests.web.site import made, refit, upload, words_of

pytestmark = pytest.mark.django_db
FORM = {
    "form_id": "1",
    "ready_set": "line",
    "at": "6",
    "confidence": "0.95",
    "route": "sums",
    "notation": "mx_c",
    "attempts": "2",
    "time_zone": "Europe/Paris",
    "answers_open": "at_close",
}


class Pupil(Client):
    def __init__(self, page, name="Ana"):
        super().__init__()
        self.page = made(self.post(page, {"name": name}))
        self.id = re.search(r'name="student" value="(\w+)"', self.get(page).text)[1]
        Student.objects.filter(pk=self.id).update(**KNOWN)

    def hand_in(self, **answers):
        return self.post(f"{self.page}hand-in/", {"student": self.id, **answers}, follow=True)


def link_in(response):
    return re.search(r'class="link-box" readonly value="http://testserver([^"]+)"', response.text)[1]


def teacher_of(course):
    teacher = Client()
    teacher.get(course.made["edit_url"])
    return teacher


def test_a_form_sent_twice_sets_one_homework_in_the_teachers_time_zone(client):
    address, form = f"{upload(client)}homework/", FORM | {"closes_at": "2099-07-01T17:00"}
    page = made(client.post(address, form))
    assert made(client.post(address, form)) == page
    assert Homework.objects.get().closes_at == datetime(2099, 7, 1, 15, tzinfo=UTC)
    assert "closes Wed 1 Jul 2099, 17:00 CEST" in words_of(client.get(page))
    assert 'value="2099-07-01T17:00"' in client.get(page.replace("teacher", "settings")).text
    assert page in client.get("/mine/").text
    assert page not in client.get("/mine/?q=rainfall").text


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"questions": ["r"]}, "r"),
        ({"ready_set": "fit", "questions": ["slope"]}, "r slope intercept residual_sd r_squared"),
    ],
)
def test_without_a_script_whichever_was_changed_chooses_the_questions(client, fields, expected):
    made(client.post(f"{upload(client)}homework/", FORM | fields))
    assert Homework.objects.get().task.questions == expected.split()


def test_a_refused_form_keeps_what_was_typed(client):
    response = client.post(f"{upload(client)}homework/", FORM | {"context": "Revision", "class_list": "Ana\nana"})
    assert response.status_code == 422
    assert all(words in words_of(response) for words in ("on it twice", "Revision", "Ana ana"))


def test_only_a_straight_line_can_be_set(client):
    response = client.get(f"{refit(client, upload(client), degree=2)}homework/")
    assert (response.status_code, "needs a straight line" in response.text) == (422, True)


def test_a_gradebook_file_comes_back_with_marks(client):
    file = SimpleUploadedFile("grades.csv", CANVAS.encode())
    page = made(client.post(f"{upload(client)}homework/", FORM | {"class_file": file})).removesuffix("teacher/")
    Pupil(page, "arivera").hand_in(slope="1.923")
    assert '"Rivera, Ana",11,S1,arivera,Stats 1,33.33\n' in client.get(f"{page}gradebook.csv?out_of=100").text
    assert "1 of 3 handed in" in words_of(client.get(f"{page}teacher/"))


def test_no_right_value_reaches_a_student_until_the_answers_open(client):
    course = Course(client, questions=["slope", "intercept", "r_squared"])
    ana = Pupil(course.page)
    pages = [ana.get(course.page), ana.hand_in(slope="9", reveal="1"), ana.hand_in(slope="?"), ana.hand_in(slope="8")]
    pages += [ana.get(course.page + path) for path in ("answers/", "preview/answers/", f"students/{ana.id}/")]
    assert [page.status_code for page in pages] == [200, 200, 422, 200, 403, 404, 404]
    assert not any(re.search(r"1\.92|74\.3|0\.259|25/13", page.text) for page in pages)
    course.teacher("patch", closes_at=PAST)
    assert "1.923" in ana.get(f"{course.page}answers/").text


def test_work_that_is_refused_is_kept_and_gets_no_verdict(client):
    ana = Pupil(Course(client, attempts=1).page)
    for refused in (ana.hand_in(slope="1.923", r_squared="?"), ana.hand_in(slope="5") and ana.hand_in(slope="1.923")):
        assert 'value="1.923"' in refused.text
        assert set(re.findall(r'class="verdict (\w+)', refused.text)) <= {"unread"}


def test_an_unreadable_answer_is_pointed_out(client):
    refused = Pupil(Course(client).page).hand_in(slope="2 hours").text
    assert re.search(r'id="work-slope"[^>]* aria-invalid="true"', refused)
    assert 'href="#work-slope"' in refused


def test_the_sheet_says_what_to_do_and_where_to_predict(client):
    ana = Pupil(Course(client, questions=["mean_x", "prediction"]).page)
    words = words_of(ana.get(ana.page))
    assert "line that predicts score (y) from hours (x)" in words
    assert "The line Predict at hours = 6. predicted score" in words


def test_the_teacher_is_told_that_more_attempts_do_not_reopen_a_closed_homework(client):
    course = Course(client)
    page, teacher = f"{course.page}students/{Pupil(course.page).id}/", teacher_of(course)
    assert "They have 2 attempts left, and no closing time." in words_of(teacher.get(page))
    course.teacher("patch", closes_at=PAST)
    assert "they need a later closing time." in words_of(teacher.get(page))


@pytest.mark.parametrize(
    ("when", "expected"),
    [("at_close", [403, 403, 200]), ("after_last_attempt", [403, 200, 200]), ("not_yet", [403, 403, 403])],
)
def test_worked_answers_open_when_the_teacher_said(client, when, expected):
    course = Course(client, attempts=1, answers_open=when)
    ana, statuses = Pupil(course.page), []
    for step in (list, lambda: ana.hand_in(slope="5"), lambda: course.teacher("patch", closes_at=PAST)):
        step()
        statuses.append(ana.get(f"{course.page}answers/").status_code)
    assert statuses == expected


def test_more_time_keeps_the_answers_shut_and_seeing_them_ends_completing(client):
    course = Course(client, attempts=1, questions=["r_squared"], answers_open="after_last_attempt")
    ana, bo = Pupil(course.page), Pupil(course.page, "Bo")
    assert "costs no attempt" in ana.hand_in(r_squared="0.3").text
    ana.get(f"{course.page}answers/")
    assert ana.hand_in(r_squared="0.2599").status_code == 403
    course.teacher("patch", answers_open="now")
    course.teacher("patch", f"students/{bo.id}/", closes_at=FUTURE)
    assert bo.get(f"{course.page}answers/").status_code == 403


def test_the_sheet_asks_for_what_would_settle_an_answer_and_takes_it_with_no_attempt_left(client):
    ana = Pupil(Course(client, attempts=1, questions=["t"]).page)
    Student.objects.update(**FALLING)
    asked = ana.hand_in(t="-25.29").text
    assert (asked.count('id="work-se_slope"'), 'href="#work-se_slope"' in asked) == (1, True)
    assert re.search(r'id="group-0"[^>]* open', asked)
    assert "Handed in: 1 out of 1" in ana.hand_in(t="-25.29", se_slope="0.07", slope="-1.77").text


def test_every_question_can_be_asked_previewed_and_shown_to_the_teacher(client):
    course = Course(client, questions=list(STEPS))
    teacher, ana = teacher_of(course), Pupil(course.page)
    assert f"2 out of {len(STEPS)}" in ana.hand_in(dev_x=["-3", "-2", "0", "2", "3"], df="3").text
    assert "-3; -2; 0; 2; 3 −3; −2; 0; 2; 3 right 1" in words_of(teacher.get(f"{course.page}students/{ana.id}/"))
    assert f"1 out of {len(STEPS)}" in teacher.post(f"{course.page}preview/", {"df": "3"}).text
    assert teacher.get(f"{course.page}preview/answers/").status_code == 200
    assert (Student.objects.count(), Attempt.objects.count()) == (1, 1)


def test_a_student_comes_back_by_their_link_and_sees_no_one_else(client):
    course = Course(client)
    Pupil(course.page, "Zebedee")
    ana, phone = Pupil(course.page, "<b>Ana</b>"), Client()
    assert made(ana.post(course.page, {"name": "<b>ana</b>"})) == course.page
    link = link_in(ana.hand_in(slope="1.923"))
    ana.post(f"{course.page}leave/", {"student": ana.id})
    assert "Get my numbers" in ana.get(course.page).text
    page = phone.get(link, follow=True).text
    assert ("&lt;b&gt;Ana" in page, "1 out of 2" in page, "Zebedee" in page) == (True, True, False)
    assert "<b>Ana" not in teacher_of(course).get(f"{course.page}teacher/").text


def test_a_tab_left_open_does_not_hand_in_for_the_next_student(client):
    ana = Pupil(Course(client).page)
    ana.post(ana.page, {"name": "Bo"})
    assert (ana.hand_in(slope="1").status_code, Attempt.objects.count()) == (409, 0)


def test_a_tab_left_open_does_not_sign_the_next_student_out(client):
    ana = Pupil(Course(client).page)
    ana.post(ana.page, {"name": "Bo"})
    assert ana.post(f"{ana.page}leave/", {"student": ana.id}).status_code == 409
    assert "Bo · 2 attempts left · Not you?" in words_of(ana.get(ana.page))


def test_a_latecomer_who_is_given_time_can_join(client):
    course = Course(client)
    course.teacher("patch", closes_at=PAST)
    teacher = teacher_of(course)
    page = made(teacher.post(f"{course.page}students/", {"name": "Ana"}))
    made(teacher.post(page, {"closes_at": "2099-01-01T09:00", "extra_attempts": "0"}))
    assert "Handed in: 1 out of 2" in Pupil(course.page, "ana").hand_in(slope="1.923").text
    assert Client().post(course.page, {"name": "Ana"}).status_code == 409


def test_a_colleague_is_let_in_and_revoked_and_a_forgotten_browser_is_out(client):
    page, colleague = made(client.post(f"{upload(client)}homework/", FORM)), Client()
    link = link_in(client.post(page.replace("teacher", "invite")))
    assert (colleague.get(page).status_code, made(colleague.get(link))) == (404, page)
    client.post(page.replace("teacher", "revoke"))
    assert [colleague.get(page).status_code, colleague.get(link).status_code] == [404, 404]
    ana = Pupil(page.removesuffix("teacher/"))
    for browser, address, status in ((client, page, 404), (ana, f"{ana.page}answers/", 403)):
        cookie = browser.cookies["showfit_owner"].value
        assert "homework" in browser.get("/mine/forget/").text
        browser.post("/mine/forget/")
        browser.cookies["showfit_owner"] = cookie
        assert browser.get(address).status_code == status
    assert "Get my numbers" in ana.get(ana.page).text
