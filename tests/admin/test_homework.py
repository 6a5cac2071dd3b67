from analyses.models import Student, Tombstone
from tests.homework.classes import Course

DESK = "/admin/analyses/homework/"


def act(client, action, course, **fields):
    return client.post(DESK, {"action": action, "_selected_action": [course.id], **fields}, follow=True)


def test_a_reviewer_withdraws_and_restores_but_sees_no_name_and_cannot_delete(client, reviewer):
    course = Course(client, title="Lines", class_list="Zebedee")
    student = course.join("Zebedee")
    pages = [reviewer.get(DESK, {"q": course.made["url"]}), reviewer.get(f"{DESK}{course.id}/change/")]
    assert [("Lines" in page.text, "Zebedee" in page.text) for page in pages] == [(True, False)] * 2
    assert reviewer.get(f"{DESK}?students__name__startswith=Z").status_code == 400
    assert reviewer.get(f"{course.page}teacher/").status_code == 404
    assert reviewer.post(f"{DESK}{course.id}/delete/", {"post": "yes"}).status_code == 403
    act(reviewer, "withdraw", course)
    assert [client.get(course.page).status_code, course.hand_in(student, slope="1").status_code] == [410, 410]
    act(reviewer, "restore", course)
    assert course.hand_in(student, slope="1").status_code == 200


def test_a_superuser_deletes_it_without_seeing_a_name(client, superuser):
    course = Course(client)
    course.join("Zebedee")
    assert "Zebedee" not in act(superuser, "delete_selected", course).text
    act(superuser, "delete_selected", course, post="yes")
    assert (Student.objects.count(), Tombstone.objects.get().deleted_by) == (0, "admin")
