"""Random streams. Each purpose has its own, so adding a method never changes another's result."""

from zlib import crc32

import numpy as np

from margincv.parameters import Parameter

SEED = Parameter("seed", "Seed", "Sets every random choice: the sample, the folds, the learner.", 0, int, 0, 2**32 - 1)


def stream(seed: int, purpose: str, index: int = 0) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(crc32(purpose.encode()), index)))
