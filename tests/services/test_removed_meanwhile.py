"""An analysis can be deleted or erased between any two queries of a request that is reading it."""

import pytest
from django.db import connection, transaction
from django.test import Client

from analyses.models import Analysis, Source
from analyses.services.deletion import delete_analyses, erase_unused
from tests.admin.desk import new_reviewer
from tests.web.site import CLASS_LIST, PAGES, bearer, create, made

pytestmark = pytest.mark.django_db
REMOVALS = {
    "deleted": lambda: delete_analyses(analyses=Analysis.objects.all()),
    "erased": lambda: [erase_unused(source=source) for source in Source.objects.all()],
}
OWNERS_PAGES = ["reading/", "edit-data/", "delete/", "erase/", "revoke/", "own/{token}/"]
API = "/api/analyses/{id}/"
REQUESTS = [
    *(("get", "/a/{id}/" + page, {}) for page in (*PAGES, *OWNERS_PAGES)),
    *(("get", API + path, {}) for path in ("", "data.csv", "predict/?x=3", "inverse/?y=80")),
    *(("post", "/a/{id}/" + page, {}) for page in ("delete/", "erase/", "edit-link/", "revoke/", "rename/")),
    ("get", "/mine/", {}),
    ("get", "{batch}", {}),
    ("post", "{batch}delete/", {}),
    ("post", "/a/{id}/refit/", {"x": "postcode"}),
    ("post", "/a/{id}/refit/", {"degree": "2"}),
    ("post", "/a/{id}/refit/?as=viewer", {"degree": "2"}),
    ("post", "/a/{id}/reading/", {"decimal": "comma"}),
    ("post", "/a/{id}/calibration/", {"action": "save", "unknowns": "80"}),
    ("post", "/api/analyses/", {"from": "{id}", "x": "postcode", "y": "score"}),
    ("post", API + "revoke/", {}),
    ("delete", API, {}),
    ("get", "/admin/analyses/analysis/{id}/change/", {}),
    ("post", "/admin/analyses/analysis/{id}/change/", {"decision": "verify"}),
    ("post", "/admin/analyses/analysis/{id}/change/", {"decision": "withdraw"}),
]


class Interruption:
    """Removes the data just before the request's nth query. A transaction holds a lock, so none is interrupted."""

    def __init__(self, remove, nth):
        self.remove, self.left, self.depth = remove, nth, len(connection.atomic_blocks)

    def __call__(self, execute, sql, *rest):
        if len(connection.atomic_blocks) == self.depth and not sql.startswith(("RELEASE", "ROLLBACK")):
            self.left -= 1
            if self.left == -1:
                self.remove()
        return execute(sql, *rest)


@pytest.mark.parametrize("removal", REMOVALS)
def test_no_request_fails_with_a_server_error(removal):
    client = Client(raise_request_exception=False)
    client.force_login(new_reviewer(), "django.contrib.auth.backends.ModelBackend")
    answer = create(client, text=CLASS_LIST)
    client.get(answer["edit_url"])
    batch = made(client.post(f"/a/{answer['id']}/calibration/", {"action": "save", "unknowns": "80"}))
    known, statuses = {"id": answer["id"], "token": answer["edit_token"], "batch": batch}, {}
    for method, path, fields in REQUESTS:
        for nth in range(100):
            with transaction.atomic(), connection.execute_wrapper(hook := Interruption(REMOVALS[removal], nth)):
                sent = {name: value.format(**known) for name, value in fields.items()}
                response = getattr(client, method)(path.format(**known), sent, headers=bearer(answer))
                transaction.set_rollback(True)
            statuses[method, path, str(fields), nth] = response.status_code
            if hook.left >= 0:
                break
    assert {request: status for request, status in statuses.items() if status >= 500} == {}
    assert 410 in statuses.values()
