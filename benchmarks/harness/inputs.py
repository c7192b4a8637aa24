"""Names the inputs, and generates each the first time that it is asked for."""

import shutil
import subprocess
import zlib
from dataclasses import dataclass
from functools import partial

import numpy as np

import generate
import generate_sales
import generate_tables
from build import BUILD, ROOT, built_program, say

REAL_NAMES = ROOT.parent / "shared" / "data" / "names"


def synthetic_names(folder, _rng, _scale):
    subprocess.run([built_program("synthetic_names"), folder], check=True)


GENERATORS = {
    "names": synthetic_names,
    "text": generate.text,
    "measurements": generate.measurements,
    "100-int": partial(generate.pairs, possible=100),
    "20m-int": partial(generate.pairs, possible=20_000_000),
    "4g-int": partial(generate.pairs, possible=2**32),
    "1m-int": partial(generate.pairs, possible=1_000_000),
    "1m-string": partial(generate.pairs, possible=1_000_000, strings=True),
    "1m-zipf": partial(generate.pairs, possible=1_000_000, draw=generate.zipf),
    "4m-int": partial(generate.pairs, possible=4_000_000, right_side=True),
    "4m-string": partial(generate.pairs, possible=4_000_000, right_side=True, strings=True),
    "4m-zipf": partial(generate.pairs, possible=4_000_000, right_side=True, draw=generate.zipf),
    "graph": generate.graph,
    "points": generate.points,
    "numbers": generate.numbers,
    "h2o-groups": generate_tables.h2o_groups,
    "h2o-joins": generate_tables.h2o_joins,
    "tpch": generate_tables.tpch,
    **generate_sales.GENERATORS,
}


@dataclass(frozen=True)
class Input:
    name: str
    seed: int
    scale: float

    def folder(self):
        if self.name == "names" and REAL_NAMES.is_dir():
            return REAL_NAMES
        folder = BUILD / "inputs" / f"seed-{self.seed}-scale-{self.scale:g}" / self.name
        if not folder.is_dir():
            self._generate(folder)
        return folder

    def _generate(self, folder):
        say(f"generating {folder.relative_to(ROOT)}")
        # An interrupted run must not leave what looks like a whole input.
        unfinished = folder.with_suffix(".unfinished")
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir(parents=True)
        rng = np.random.default_rng([self.seed, zlib.crc32(self.name.encode())])
        GENERATORS[self.name](unfinished, rng, self.scale)
        unfinished.rename(folder)
