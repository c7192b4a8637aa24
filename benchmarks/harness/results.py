"""Keeps the newest measurement of each workload on each engine in a file, from one run to the next."""

import json
from dataclasses import asdict

from build import BenchmarkError
from measure import Measurement


class Results:
    def __init__(self, path, inputs):
        """`inputs` names the seed and scale. Measurements of different inputs must not be compared."""
        self._path = path
        self._kept = json.loads(path.read_text()) if path.exists() else {"inputs": inputs, "workloads": {}}
        if self._kept["inputs"] != inputs:
            raise BenchmarkError(f"{path} holds results for {self._kept['inputs']}, not for {inputs}")

    def of(self, name):
        """A map from engines to what they measured."""
        return {engine: Measurement(**kept) for engine, kept in self._kept["workloads"].get(name, {}).items()}

    def keep(self, name, measurements):
        self._kept["workloads"].setdefault(name, {}).update({engine: asdict(m) for engine, m in measurements.items()})
        self._path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = self._path.with_suffix(".unfinished")
        unfinished.write_text(json.dumps(self._kept, indent=1))
        unfinished.replace(self._path)
