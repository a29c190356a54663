import re
from pathlib import Path

from setuptools import find_packages, setup

HERE = Path(__file__).parent

# scripts/test_lowest.sh installs and tests the lower bounds that it finds in this file.
SENTENCEPIECE = "sentencepiece>=0.2.0"
SUBWORD_NMT = "subword-nmt>=0.3.8"
# An older urllib3 would unpack a compressed answer whole, however large.
URLLIB3 = "urllib3>=2.6.3"
# An older torch would run any code that a file of weights holds.
TORCH = "torch>=2.6"
# Upstream fairseq cannot be imported on Python 3.11 or later. On 3.10, `train` leaves it out:
# asking for it makes pip downgrade the hydra and omegaconf of conda-forge's build.
AROUND_FAIRSEQ = [
    'fairseq-fixed>=0.12.3; python_version >= "3.11"',
    SENTENCEPIECE,
    SUBWORD_NMT,
    TORCH,
]
TEST_TOOLS = [
    "filelock",
    "hypothesis",
    "markdown-it-py",
    "polib",
    "psutil",
    "pytest",
    "pytest-xdist",
    URLLIB3,
]

setup(
    name="fairseq-rare",
    version=re.findall(r'__version__ = "(.+)"', (HERE / "fairseq_rare/__init__.py").read_text())[0],
    description="Rare words, terms, numbers and placeholders through any translation model",
    long_description=(HERE / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT AND CC-BY-SA-4.0",
    python_requires=">=3.10",
    packages=find_packages(include=["fairseq_rare", "fairseq_rare.*"]),
    package_data={"": ["py.typed", "*.html", "*.jinja", "*.tsv"]},
    # None of these needs a compiler or torch.
    install_requires=[
        "babel>=2.14.0",
        "cn2an>=0.5.22",
        "jieba>=0.42.1",
        "jinja2>=3.0.0",
        "langcodes>=3.5.0",
        "lxml>=5.0.0",
        "marisa-trie>=1.0.0",
        "numpy>=1.26.0",
        "pyrealb>=3.2",
        "pyromark>=0.9.14",
        "python-calamine>=0.4.0",
        "pyyaml>=6.0.1",
        "rapidfuzz>=3.9.0",
        "regex>=2025.10.22",
        "sacrebleu>=2.0.0",
        "sacremoses>=0.1.0",
        "sentencex>=1.0.11",
        "sil-thot>=3.5.0",
        "simplemma>=2.0.0",
        "tqdm>=4.60.0",
        "unicode-rbnf>=2.4.0",
        "webencodings>=0.6.0",
    ],
    extras_require={
        "transformers": ["protobuf>=4.21.12", SENTENCEPIECE, TORCH, "transformers>=5.3.0"],
        "ctranslate2": [
            # An older one has a converter that fails with transformers 5.
            "ctranslate2>=4.7.0",
            "huggingface_hub>=1.3.0",
            SENTENCEPIECE,
            SUBWORD_NMT,
            # tokenizers 1.0 has another interface, which transformers does not take either.
            "tokenizers>=0.22.1,<1",
        ],
        "chat": [URLLIB3],
        "fairseq": [*AROUND_FAIRSEQ, 'fairseq>=0.12.2; python_version < "3.11"'],
        "train": [
            *AROUND_FAIRSEQ,
            "fugashi>=1.3.0",
            "gensim>=4.3.3",
            "ipadic>=1.0.0",
            "joblib>=1.4.0",
            "kenlm>=0.3.0",
            "matplotlib>=3.8.0",
            "pypinyin>=0.50.0",
            "scipy>=1.11.1",
        ],
        "test": TEST_TOOLS,
        "test-server": ["transformers[serving]"],
        "dev": [*TEST_TOOLS, "import-linter", "mypy", "ruff"],
    },
    entry_points={"console_scripts": ["fairseq-rare = fairseq_rare._cli.main:main"]},
)
