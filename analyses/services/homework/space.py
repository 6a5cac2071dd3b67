"""What a homework adds to the count of stored bytes."""

import json
from typing import Any

from analyses.models import Homework, Student
from analyses.services.space import require_room

_A_ROW = 200  # its ids, times and keys


def size_of(*contents: Any) -> int:
    return _A_ROW + len(json.dumps(contents))


def size_of_student(student: Student) -> int:
    return size_of(student.name, student.name_key, student.x, student.y, student.signature)


def grow(homework: Homework, size: int) -> None:
    """Adds to the size of a locked homework, and notes that it is still in use."""
    if size > 0:
        require_room(size)
    homework.stored_bytes = max(0, homework.stored_bytes + size)
    homework.save(update_fields=["stored_bytes", "last_used_at"])
