import gc

import pytest

from analyses.models import Original
from tests.web.site import HOURS, as_file, create

pytestmark = pytest.mark.django_db


@pytest.fixture
def idle_collector():
    gc.collect()
    gc.disable()
    yield
    gc.enable()


def test_large_uploads_do_not_pile_up_in_memory(client, idle_collector, monkeypatch):
    monkeypatch.setattr("analyses.services.capacity.HEAVY_CELLS", 1)  # so that a small upload counts as heavy
    sources = set()
    for _ in range(4):
        create(client, file=as_file(HOURS))
        sources |= set(Original.objects.values_list("pk", flat=True))
    assert len(sources) == 4
    assert len({each.pk for each in gc.get_objects() if type(each) is Original} & sources) <= 1
