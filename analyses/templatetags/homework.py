from datetime import datetime
from zoneinfo import ZoneInfo

from django import template

from analyses.models import Homework

register = template.Library()


@register.filter
def on_clock(moment: datetime, homework: Homework) -> str:
    """In the homework's own time zone, which it names: `Wed 1 May 2030, 17:00 CEST`."""
    local = moment.astimezone(ZoneInfo(homework.time_zone))
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M %Z}"
