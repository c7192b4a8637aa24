"""Runs a benchmark program and reads what it prints: `ready`, then `seconds S` and `answer A...` lines."""

import math
import select
import subprocess
import tempfile
from dataclasses import dataclass

from build import BUILD, BenchmarkError


@dataclass(frozen=True)
class Measurement:
    seconds: float  # Of the best run; or the time limit, if there is no answer.
    answer: list | None

    @property
    def finished(self):
        return self.answer is not None

    def agrees_with(self, other):
        """Integers must be equal. Floats may differ as far as the order of additions can explain."""
        return len(self.answer) == len(other.answer) and all(
            a == b if isinstance(a, int) and isinstance(b, int) else math.isclose(a, b, rel_tol=1e-8)
            for a, b in zip(self.answer, other.answer)
        )


def _read(process, label, time_limit=None):
    """The numbers after the label on the next line; None if the time runs out first."""
    if not select.select([process.stdout], [], [], time_limit)[0]:
        return None
    words = process.stdout.readline().decode().split()
    if words[:1] != [label]:
        raise BenchmarkError(f"expected `{label}`, got `{' '.join(words)}`")
    return [int(word) if word.isdigit() else float(word) for word in words[1:]]


def _follow(process, repeats, budget, time_limit):
    _read(process, "ready")
    times = _read(process, "seconds", time_limit)
    if times is None:
        return Measurement(time_limit, None)
    answer = _read(process, "answer")
    # A first run pays for fresh memory, so it uses none of the budget unless it is far too long for that to matter.
    while len(times) < repeats and sum(times[1:]) < budget and times[0] < 3 * budget:
        times += _read(process, "seconds")
    return Measurement(min(times), answer)


def measure(command, options, time_limit=None):
    """The best of `options.repeats` runs, or of fewer once they have used up `options.budget`."""
    arguments = [*map(str, command), str(options.repeats)]
    with (
        tempfile.TemporaryDirectory(dir=BUILD) as scratch,
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(arguments, cwd=scratch, stdout=subprocess.PIPE, stderr=log, bufsize=0) as process,
    ):
        try:
            return _follow(process, options.repeats, options.budget, time_limit)
        except BenchmarkError as error:
            log.seek(0)
            raise BenchmarkError(f"{' '.join(arguments)}: {error}\n{log.read()[-4000:]}") from None
        finally:
            process.kill()
