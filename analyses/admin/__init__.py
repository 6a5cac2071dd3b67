"""The review desk, in Django's admin."""

from django.contrib import admin

from analyses.admin.deletions import DeletionLog
from analyses.admin.desk import ReviewDesk
from analyses.admin.homework import HomeworkDesk
from analyses.models import Analysis, Homework, Tombstone

admin.site.site_header = admin.site.site_title = "Showfit admin"
admin.site.index_title = "Review and accounts"
admin.site.enable_nav_sidebar = False  # the queue needs the width
admin.site.register(Analysis, ReviewDesk)
admin.site.register(Homework, HomeworkDesk)
admin.site.register(Tombstone, DeletionLog)
