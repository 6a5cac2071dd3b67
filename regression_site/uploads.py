"""Receives an upload into memory without copying it."""

from io import BytesIO

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import MemoryFileUploadHandler


class SingleCopyUploadHandler(MemoryFileUploadHandler):
    file: BytesIO
    chunk_size = 2**20  # Django's 64 KB takes a third longer over a large file.

    def file_complete(self, file_size: int) -> UploadedFile | None:
        self.file.getvalue()  # Trims the buffer to size, after which read() returns the buffer itself and no copy.
        return super().file_complete(file_size)
