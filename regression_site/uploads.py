"""Receives an upload into memory without copying it."""

from io import BytesIO

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import MemoryFileUploadHandler


class SingleCopyUploadHandler(MemoryFileUploadHandler):
    file: BytesIO

    def file_complete(self, file_size: int) -> UploadedFile | None:
        self.file.getvalue()  # Trims the buffer to size, after which read() returns the buffer itself and no copy.
        return super().file_complete(file_size)
