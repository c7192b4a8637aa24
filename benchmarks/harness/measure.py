"""Runs a benchmark program and reads what it prints: `ready`, then `seconds S` and `answer A...` lines.

A `seconds` line may go on with more figures, each a name and a number.
"""

import math
import select
import subprocess
import tempfile
from dataclasses import dataclass, field
from datetime import datetime

from build import BUILD, BenchmarkError

THIS_RUN = datetime.now().isoformat(timespec="milliseconds")


@dataclass(frozen=True)
class Measurement:
    seconds: float  # Of the best run; or the time limit, if there is no answer.
    answer: list | None
    figures: dict = field(default_factory=dict)  # The least of each, over the runs.
    run: str = THIS_RUN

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
    """The words of the next line, which begins with the label; None if the time runs out first."""
    if not select.select([process.stdout], [], [], time_limit)[0]:
        return None
    words = process.stdout.readline().decode().split()
    if words[:1] != [label]:
        raise BenchmarkError(f"expected `{label}`, got `{' '.join(words)}`")
    return words


def _follow(process, repeats, budget, time_limit):
    figures = {}

    def note(words):
        for name, number in zip(words[::2], words[1::2]):
            figures.setdefault(name, []).append(float(number))

    _read(process, "ready")
    first = _read(process, "seconds", time_limit)
    if first is None:
        return Measurement(time_limit, None)
    note(first)
    answer = [int(word) if word.isdigit() else float(word) for word in _read(process, "answer")[1:]]
    times = figures["seconds"]
    # A first run pays for fresh memory, so it uses none of the budget unless it is far too long for that to matter.
    while len(times) < repeats and sum(times[1:]) < budget and times[0] < 3 * budget:
        note(_read(process, "seconds"))
    least = {name: min(values) for name, values in figures.items()}
    return Measurement(least.pop("seconds"), answer, least)


def measure(command, options, time_limit=None, stop=subprocess.Popen.kill):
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
            stop(process)
