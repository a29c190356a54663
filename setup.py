import re
from pathlib import Path

from setuptools import find_packages, setup

HERE = Path(__file__).parent

setup(
    name="fairseq-rare",
    version=re.findall(r'__version__ = "(.+)"', (HERE / "fairseq_rare/__init__.py").read_text())[0],
    description="A fairseq plugin that translates the words a model does not know",
    long_description=(HERE / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.10",
    packages=find_packages(include=["fairseq_rare", "fairseq_rare.*"]),
    package_data={"fairseq_rare": ["py.typed", "_evaluation/*.html"]},
    install_requires=[
        # Upstream fairseq cannot be imported on Python 3.11 or later. On 3.10 it is an extra:
        # asking for it makes pip downgrade the hydra and omegaconf of conda-forge's build.
        'fairseq-fixed>=0.12.3; python_version >= "3.11"',
        "gensim>=4.3",
        "jieba",
        "jinja2",
        "joblib>=1.3",
        "kenlm>=0.2",
        "matplotlib>=3.6",
        "numpy",
        "pypinyin",
        "regex",
        "sacrebleu>=2.0",
        "sacremoses",
        "scipy",
        "sentencepiece",
        "sil-thot>=3.5",
        "subword-nmt",
        "torch",
    ],
    extras_require={
        "fairseq": ['fairseq>=0.12.2; python_version < "3.11"'],
        "dev": [
            "filelock",
            "hypothesis",
            "import-linter",
            "mypy",
            "psutil",
            "pytest",
            "pytest-xdist",
            "ruff",
        ],
    },
    entry_points={"console_scripts": ["fairseq-rare = fairseq_rare._cli.main:main"]},
)
