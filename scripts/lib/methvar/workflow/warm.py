"""Runs the checks and local jobs as forks of one process, so that a run imports a library once.

That process only imports, forks and waits. Each fork is a process of its own, in the run's process
group, and is waited for, so its time and memory count towards the run's.
"""

import ast
import atexit
import gc
import multiprocessing
import os
import runpy
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from importlib import import_module
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path
from typing import Any, NamedTuple

from methvar.workflow.environment import INTERRUPTED, ONE_THREAD, keep_freed_memory
from methvar.workflow.sources import PACKAGE

CAN_FORK = sys.platform == "linux"  # macOS's own libraries do not survive a fork

_starting = threading.Lock()


class Task(NamedTuple):
    script: str
    """What it imports at its top is imported before the fork."""
    kind: str
    """Tasks of one kind are likely to import the same as they work."""
    work: Callable[[], Any]
    environment: Mapping[str, str]
    folder: Path


def in_fork(
    script: str | Path, kind: str, work: Callable[[], Any], environment: Mapping[str, str]
) -> tuple[int, Any]:
    """The fork's exit status, and what `work` returned in it.

    A negative status is the signal that killed the fork, or the process that it was forked from.
    """
    (own, theirs), result = Pipe(), None
    try:
        with own:
            with theirs, _starting:
                if _server()[0].poll() is not None:
                    _server.cache_clear()
                server, requests = _server()
                socket.send_fds(requests, [b"."], [theirs.fileno()])
            own.send(Task(str(script), kind, work, dict(environment), Path.cwd()))
            while not isinstance(message := own.recv(), int):
                (result,) = message
    except (EOFError, ConnectionError):  # the warm process was killed
        with suppress(subprocess.TimeoutExpired):
            server.wait(5)  # or the next job might still be sent to it
        return server.returncode or 1, result
    return message, result


def run_script(file: str) -> None:
    runpy.run_path(file, run_name="__main__")


@cache
def _server() -> tuple[subprocess.Popen[bytes], socket.socket]:
    own, theirs = socket.socketpair()
    program = (
        f"import sys; sys.path.insert(0, {str(PACKAGE.parent)!r}); "
        f"from {__name__} import Server; Server({theirs.fileno()}).serve()"
    )
    keep_freed_memory()
    # It inherits the mask, so Ctrl-C stops only its forks, and it lives to say how they ended.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", program],
                env=os.environ | ONE_THREAD,
                pass_fds=[theirs.fileno()],
            )
        atexit.register(process.wait)
        atexit.register(own.close)  # runs first, and ends it
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return process, own


class _Fork(NamedTuple):
    process: Any
    kind: str
    client: Connection
    imports: Connection


class Server:
    def __init__(self, descriptor: int) -> None:
        self._requests = socket.socket(fileno=descriptor)
        self._requests.set_inheritable(False)
        self._forks: dict[Any, _Fork] = {}
        # By kind of task, what its forks went on to import.
        self._late: dict[str, dict[str, None]] = defaultdict(dict)

    def serve(self) -> None:
        """Until the run closes its end, or dies."""
        gc.disable()
        while True:
            ready = wait([self._requests, *self._forks])
            if ended := [fork for fork in ready if fork in self._forks]:
                self._reap(self._forks.pop(ended[0]))
            elif descriptors := socket.recv_fds(self._requests, 1, 1)[1]:
                os.set_inheritable(descriptors[0], False)
                with suppress(EOFError, ConnectionError):
                    self._fork(Connection(descriptors[0]))
            else:
                break
        for fork in self._forks.values():
            fork.process.terminate()
            fork.process.join()
        os._exit(0)  # unloading the libraries would take a tenth of a second

    def _fork(self, client: Connection) -> None:
        task = client.recv()
        self._import(task.script, task.kind)
        gc.freeze()
        imports, report = Pipe(duplex=False)
        process = multiprocessing.get_context("fork").Process(
            target=self._work, args=(task, client, report)
        )
        with report:
            process.start()
        self._forks[imports] = _Fork(process, task.kind, client, imports)
        if signal.SIGINT in signal.sigpending() and process.pid:  # it came before the fork did
            os.kill(process.pid, signal.SIGINT)

    def _import(self, script: str, kind: str) -> None:
        """Also what earlier forks of its kind imported as they worked, or those of two others."""
        with suppress(Exception):  # the fork meets the same fault, and reports it
            top = ast.parse(Path(script).read_bytes()).body
            imports: list[Any] = [x for x in top if isinstance(x, ast.Import | ast.ImportFrom)]
            exec(compile(ast.Module(imports, []), script, "exec"), {})
        shared = Counter(name for names in self._late.values() for name in names)
        for name in [*self._late[kind], *(name for name in shared if shared[name] > 1)]:
            with suppress(Exception):
                import_module(name)
        if numba := sys.modules.get("numba.core.registry"):
            numba.cpu_target.target_context.refresh()  # or each fork does, for its first loop

    def _work(self, task: Task, client: Connection, report: Connection) -> None:
        self._requests.close()
        for other in self._forks.values():
            other.client.close()
        os.chdir(task.folder)
        os.environ.clear()
        os.environ.update(task.environment)
        tempfile.tempdir = None  # so that it follows the environment
        before = set(sys.modules)
        gc.enable()
        try:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
            client.send([task.work()])
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)
        report.send([name for name in list(sys.modules) if name not in before])

    def _reap(self, fork: _Fork) -> None:
        with fork.imports, suppress(EOFError, OSError):  # one that failed has sent none
            self._late[fork.kind] |= dict.fromkeys(fork.imports.recv())
        fork.process.join()
        with fork.client, suppress(ConnectionError):
            fork.client.send(fork.process.exitcode)
