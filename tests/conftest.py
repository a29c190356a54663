import os
from pathlib import Path

# Before numpy or torch loads: the models here are too small to gain from threads.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("MKL_NUM_THREADS", "1")
# torch's usual way to look for a GPU makes it unusable in a forked process.
os.environ.setdefault("PYTORCH_NVML_BASED_CUDA_CHECK", "1")

import commands  # noqa: E402
import pytest  # noqa: E402
from filelock import FileLock  # noqa: E402
from hypothesis import HealthCheck, settings  # noqa: E402

from fairseq_rare._terms.files import read_entries  # noqa: E402

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

LIGHT_FOLDERS = "checks cli documents languages memory numbers pipeline terms text".split()
"""The tests of these packages import nothing that the core does not install."""


def pytest_addoption(parser):
    parser.addoption("--light", action="store_true", help="run only the tests that need no torch")


def pytest_ignore_collect(collection_path, config):
    is_package_folder = collection_path.parent == Path(__file__).parent and collection_path.is_dir()
    if config.getoption("--light") and is_package_folder:
        return collection_path.name not in LIGHT_FOLDERS or None
    return None


def pytest_collection_modifyitems(config, items):
    """Every model and prepared folder is made through the fixture `once`."""
    if config.getoption("--light"):
        config.hook.pytest_deselected(items=[item for item in items if "once" in item.fixturenames])
        items[:] = [item for item in items if "once" not in item.fixturenames]


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """What we cache of a model stays out of the user's folder. Downloads still go there."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    os.environ.setdefault("HF_HOME", str(cache / "huggingface"))
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def once(tmp_path_factory, worker_id):
    """`once(name, make)` is a folder that `make` fills one time for all of a run's workers."""
    base = tmp_path_factory.getbasetemp()
    shared = (base if worker_id == "master" else base.parent) / "shared"
    shared.mkdir(exist_ok=True)

    def made(name, make):
        done = shared / f"{name}.done"
        with FileLock(shared / f"{name}.lock"):
            if not done.exists():
                make(shared / name)
                done.touch()
        return shared / name

    return made


@pytest.fixture(scope="session")
def data(once):
    """The toy corpus, prepared. Tests must not change it."""
    return once("data", commands.prepare)


@pytest.fixture(scope="session")
def resources(data):
    from fairseq_rare._rare.folder.folder import Folder

    return Folder.open(data).resources()


@pytest.fixture(scope="session")
def model(data, once):
    """`model(method)` is the checkpoint of a model that has learnt the toy language."""

    def trained(method):
        # Long enough that its articles and its attention do not hang on the luck of the draw.
        flags = "--max-epoch 14 --total-num-update 658 --lr 0.015 --validate-interval 14"
        flags = [*flags.split(), "--save-interval", 14, "--rare-method", method]
        folder = once(method, lambda path: commands.train(data, path, *flags))
        return folder / "checkpoint_last.pt"

    return trained


@pytest.fixture
def read_terms(tmp_path):
    """A file's entries, each as its translations and then its forbidden ones after a `!`."""

    def entries(content, langs="en de", name="g.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return {
            entry.source: [*entry.targets, *(f"!{text}" for text in entry.forbidden)]
            for entry in read_entries(tmp_path / name, *langs.split())
        }

    return entries
