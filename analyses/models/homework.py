"""Homework -> Student -> Attempt. Nothing here refers to an analysis, so deleting one leaves its homework whole."""

from functools import cached_property

from django.db import models
from django.urls import reverse

from analyses.homework.handing_in import Outcome
from analyses.homework.task import Task
from analyses.models.analysis import SearchText, new_id
from analyses.text.wording import MAX_TITLE_LENGTH


class AnswersOpen(models.TextChoices):
    AT_CLOSE = "at_close", "At the closing time"
    AFTER_LAST_ATTEMPT = "after_last_attempt", "After a student’s last attempt, or at the closing time"
    NOT_YET = "not_yet", "Not until I change this"
    NOW = "now", "Now, and take no more work"


class Homework(models.Model):
    id = models.CharField(primary_key=True, max_length=24, default=new_id, editable=False)
    title = models.CharField(max_length=MAX_TITLE_LENGTH)
    context = models.TextField(blank=True)
    SEARCHED = ("title", "context")
    search_text = SearchText(default="", editable=False)
    stored_task = models.JSONField()
    attempts = models.PositiveSmallIntegerField()
    closes_at = models.DateTimeField(null=True)
    time_zone = models.CharField(max_length=64, default="UTC")  # in which its times are shown
    answers_open = models.CharField(max_length=20, choices=AnswersOpen, default=AnswersOpen.AT_CLOSE)
    has_class_list = models.BooleanField(default=False)
    withdrawn = models.BooleanField(default=False)
    created_at = models.DateTimeField("set (UTC)", auto_now_add=True, db_index=True)
    last_used_at = models.DateTimeField(auto_now=True)
    stored_bytes = models.BigIntegerField(default=0)

    class Meta:
        verbose_name_plural = "homework"

    def __str__(self) -> str:
        return f"Homework {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("homework", args=[self.pk])

    @property
    def task(self) -> Task:
        return Task.from_json(self.stored_task)


class ClassList(models.Model):
    homework = models.OneToOneField(Homework, primary_key=True, on_delete=models.CASCADE)
    roster = models.JSONField()

    def __str__(self) -> str:
        return f"Class list of {self.homework_id}"


class TeacherKey(models.Model):
    """The hash of a browser's cookie or of a token; either makes its holder a teacher."""

    homework = models.ForeignKey(Homework, on_delete=models.CASCADE, related_name="keys")
    digest = models.CharField(max_length=64)
    invited = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["digest", "homework"], name="one_key_a_homework")]

    def __str__(self) -> str:
        return f"Key to {self.homework_id}"


class Student(models.Model):
    id = models.CharField(primary_key=True, max_length=24, default=new_id, editable=False)
    homework = models.ForeignKey(Homework, on_delete=models.CASCADE, related_name="students", db_index=False)
    name = models.TextField()
    name_key = models.TextField()
    # What they typed, which is all that they are shown: a classmate's number must not give the classmate's name.
    joined_as = models.TextField(default="")
    x = models.JSONField()
    y = models.JSONField()
    signature = models.JSONField()  # their right answers, roughly; never sent
    joined_at = models.DateTimeField(auto_now_add=True)
    saw_answers_at = models.DateTimeField(null=True)
    # What the teacher has granted.
    closes_at = models.DateTimeField(null=True)
    extra_attempts = models.PositiveSmallIntegerField(default=0)
    changed_mark = models.FloatField(null=True)
    comment = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["homework", "name_key"], name="one_student_a_name")]

    def __str__(self) -> str:
        return f"Student {self.pk}"


class StudentKey(models.Model):
    """The hash of a browser's cookie or of a private link's token."""

    student = models.ForeignKey(Student, on_delete=models.CASCADE, related_name="keys")
    digest = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["digest", "student"], name="one_key_a_student")]

    def __str__(self) -> str:
        return f"Key to {self.student_id}"


class Attempt(models.Model):
    student = models.ForeignKey(Student, on_delete=models.CASCADE, related_name="attempts", db_index=False)
    number = models.PositiveSmallIntegerField()
    completions = models.PositiveSmallIntegerField(default=0)
    receipt = models.CharField(max_length=14)
    handed_in_at = models.DateTimeField()
    answers = models.JSONField()
    stored_outcome = models.JSONField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["student", "number"], name="one_attempt_a_number")]

    def __str__(self) -> str:
        return f"Attempt {self.number}"

    @cached_property
    def outcome(self) -> Outcome:
        return Outcome(**self.stored_outcome)
