"""The manual's nginx block, run as it is written but for its addresses and certificates."""

import http.client
import re
import shutil
import socket
import subprocess
from contextlib import closing

import pytest

from tests.operations.servers import ROOT, free_port, wait_until

NGINX = shutil.which("nginx")
TOKEN = "5ec2e7" * 8


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.skipif(not NGINX, reason="needs nginx on PATH")
def test_an_edit_link_that_fails_reaches_no_log(tmp_path):
    port, stopped_showfit = free_port(), free_port()
    block = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/operating.md").read_text(), re.DOTALL)[1]
    block = re.sub(r"ssl_certificate.*", "", block).replace("443 ssl", f"127.0.0.1:{port}")
    folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (tmp_path / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log error.log; events {}"
        f"http {{ access_log access.log; {folders} {block.replace(':8000', f':{stopped_showfit}')} }}"
    )
    with subprocess.Popen([NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"]) as nginx:
        try:
            wait_until(lambda: is_listening(port), seconds=30)
            with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
                connection.request("GET", f"/a/{'0' * 24}/own/{TOKEN}/")
                assert connection.getresponse().status == 502
        finally:
            nginx.terminate()
    assert TOKEN not in (tmp_path / "error.log").read_text() + (tmp_path / "access.log").read_text()
