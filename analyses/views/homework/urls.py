"""Under /h/<id>/."""

from django.urls import path

from analyses.views.homework import doing, marks, one_student, setting

urlpatterns = [
    path("", doing.homework, name="homework"),
    path("hand-in/", doing.hand_in, name="homework_hand_in"),
    path("answers/", doing.worked, name="homework_answers"),
    path("leave/", doing.leave, name="homework_leave"),
    path("me/<str:token>/", doing.come_back, name="homework_come_back"),
    path("preview/", doing.preview, name="homework_preview"),
    path("preview/answers/", doing.preview_worked, name="homework_preview_answers"),
    path("teacher/", marks.register, name="homework_teacher"),
    path("marks.csv", marks.marks_csv, name="homework_marks_csv"),
    path("gradebook.csv", marks.gradebook_csv, name="homework_gradebook_csv"),
    path("settings/", setting.change, name="homework_settings"),
    path("invite/", setting.invite, name="homework_invite"),
    path("teach/<str:token>/", setting.accept, name="homework_accept"),
    path("revoke/", setting.revoke, name="homework_revoke"),
    path("delete/", setting.delete, name="homework_delete"),
    path("students/", one_student.add, name="homework_add_student"),
    path("students/<str:student_id>/", one_student.work, name="homework_student"),
    path("students/<str:student_id>/link/", one_student.new_link, name="homework_new_link"),
    path("students/<str:student_id>/free/", one_student.free, name="homework_free"),
]
