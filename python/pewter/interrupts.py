"""Long calls into C that Ctrl-C can interrupt.

Python runs a signal's handler only on the main thread, and only between its own instructions. So
that thread never waits in C for more than a moment.
"""

import threading
from concurrent.futures import Future
from typing import Callable, TypeVar

from . import _native

Result = TypeVar("Result")
SLICE_SECONDS = 0.02


def run(work: Callable[[], Result]) -> Result:
    """Return what `work` does. After an interruption it goes on by itself, and is then dropped."""
    if threading.current_thread() is not threading.main_thread():
        return work()
    outcome: Future[Result] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=attempt, daemon=True).start()
    return outcome.result()


def wait(commands: _native.Handle) -> None:
    """Wait for a committed command buffer to end."""
    while not _native.core.pw_command_buffer_wait(commands, SLICE_SECONDS):
        pass


def abandon(commands: _native.Handle, *, cancel: bool, keep: object) -> None:
    """Leave a command buffer after an interruption, and hold `keep` for as long as it runs."""
    def outlast(_: object) -> None:
        _native.core.pw_command_buffer_wait_until_completed(commands, None)

    if cancel:
        _native.core.pw_command_buffer_cancel(commands)
    keeper = threading.Thread(target=outlast, args=(keep,), daemon=True)
    keeper.start()
    if cancel:
        # Enough for a running kernel to stop. One that is still being compiled will never start.
        keeper.join(0.25)
