"""How far a long job has come, on standard error."""

import sys


class Progress:
    def __init__(self, job: str, total: int) -> None:
        self._job, self._total, self._shown = job, total, 0
        self._step = 1 if sys.stderr.isatty() else 20  # A log file gets a line for each.

    def __call__(self, done: int) -> None:
        percent = min(100, 100 * done // self._total) // self._step * self._step
        if percent > self._shown:
            self._shown, end = percent, "\r" if sys.stderr.isatty() and percent < 100 else "\n"
            print(f"  {self._job}: {percent}%", end=end, file=sys.stderr)
