import os

# Before numpy or torch loads: the models here are too small to gain from threads.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("MKL_NUM_THREADS", "1")
# torch's usual way to look for a GPU makes it unusable in a forked process.
os.environ.setdefault("PYTORCH_NVML_BASED_CUDA_CHECK", "1")

import functools  # noqa: E402

import commands  # noqa: E402
import pytest  # noqa: E402
from hypothesis import HealthCheck, settings  # noqa: E402

from fairseq_rare._storage.folder import Folder  # noqa: E402

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    """The toy corpus, prepared. Tests must not change it."""
    folder = tmp_path_factory.mktemp("toy") / "data"
    commands.prepare(folder)
    return folder


@pytest.fixture(scope="session")
def resources(data):
    return Folder.open(data).resources()


@pytest.fixture(scope="session")
def model(data, tmp_path_factory):
    """`model(method)` is the checkpoint of a model that has learnt the toy language."""

    @functools.cache
    def trained(method):
        return commands.train(data, tmp_path_factory.mktemp(method), "--rare-method", method)

    return trained
