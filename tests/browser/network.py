"""A slow or broken connection, made in the live server so that it is the same for every browser."""

import re
import threading
import time

from django.core.handlers.base import BaseHandler
from django.core.servers.basehttp import WSGIRequestHandler

from tests.browser.tabs import PATIENCE


class Gate:
    """Holds back the answer to the first request that it matches, until it is opened."""

    def __init__(self, matches):
        self.matches = matches
        self.reached, self.opened = threading.Event(), threading.Event()

    def wait_for_request(self):
        assert self.reached.wait(PATIENCE), "The request did not come."

    def open(self):
        self.opened.set()
        time.sleep(0.4)  # for the page to do the wrong thing with the late answer


class Network:
    def __init__(self, monkeypatch):
        self.gates, self.posts = [], []
        self.dropped = []  # patterns of the request lines whose connections are cut
        answer, parse = BaseHandler.get_response, WSGIRequestHandler.parse_request

        def answer_when_let(handler, request):
            if request.method == "POST":
                self.posts.append(request.path)
            response = answer(handler, request)
            for gate in self.gates:
                if not gate.reached.is_set() and gate.matches(request):
                    gate.reached.set()
                    gate.opened.wait(PATIENCE)
            return response

        def parse_unless_dropped(handler):
            handler.close_connection = True
            return not any(re.search(each, handler.raw_requestline.decode()) for each in self.dropped) and parse(
                handler
            )

        monkeypatch.setattr(BaseHandler, "get_response", answer_when_let)
        monkeypatch.setattr(WSGIRequestHandler, "parse_request", parse_unless_dropped)

    def hold(self, matches):
        self.gates.append(Gate(matches))
        return self.gates[-1]

    def let_all_through(self):
        for gate in self.gates:
            gate.opened.set()
