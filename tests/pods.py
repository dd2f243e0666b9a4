"""Servers on loopback addresses behind one DNS name, as pods are behind a headless Service."""

import time
from contextlib import ExitStack, contextmanager
from itertools import count

from dnslib import QTYPE, RR, A
from dnslib.server import DNSLogger, DNSServer

from tests.processes import free_port


class Pods:
    def __init__(self):
        self.port = free_port()
        self._hosts = (f"127.0.0.{number}" for number in count(2))
        self._running = {}
        self._listed = ()
        self.dns = DNSServer(self, "127.0.0.1", 0, logger=DNSLogger(logf=lambda _: None))
        self.address = f"dns://127.0.0.1:{self.dns.server.server_address[1]}/pods.test:{self.port}"

    def resolve(self, request, _):
        reply = request.reply()
        if request.q.qtype == QTYPE.A:
            reply.add_answer(*(RR(request.q.qname, rdata=A(host)) for host in self._listed))
        return reply

    @property
    def servers(self):
        return [server for server, _ in self._running.values()]

    def add(self, start):
        """`start` takes a host and a port, and gives a server's context."""
        host, stack = next(self._hosts), ExitStack()
        self._running[host] = stack.enter_context(start(host, self.port)), stack
        self._listed = (*self._running,)
        return self._running[host][0]

    def stop_oldest(self, after_seconds=0):
        """The pause is a pod's preStop hook, during which DNS no longer lists it."""
        server, stack = self._running.pop(next(iter(self._running)))
        self._listed = (*self._running,)
        time.sleep(after_seconds)
        stack.close()
        return server


@contextmanager
def run_pods():
    pods = Pods()
    pods.dns.start_thread()
    try:
        yield pods
    finally:
        while pods.servers:
            pods.stop_oldest()
        pods.dns.stop()
