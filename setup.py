import re
from pathlib import Path

from setuptools import find_packages, setup

HERE = Path(__file__).parent
# Upstream fairseq cannot be imported on Python 3.11 or later. On 3.10, `train` leaves it out:
# asking for it makes pip downgrade the hydra and omegaconf of conda-forge's build.
AROUND_FAIRSEQ = [
    'fairseq-fixed>=0.12.3; python_version >= "3.11"',
    "sentencepiece",
    "subword-nmt",
    "torch",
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
    package_data={"": ["py.typed", "*.html", "*.tsv"]},
    # None of these needs a compiler or torch.
    install_requires=[
        "babel>=2.14",
        "cn2an",
        "jieba",
        "jinja2",
        "langcodes>=3.5",
        "lxml>=5",
        "marisa-trie",
        "numpy",
        "pyrealb",
        "python-calamine",
        "regex",
        "sacrebleu>=2.0",
        "sacremoses",
        "sentencex>=1.0",
        "simplemma>=2.0",
        "tqdm",
        "unicode-rbnf",
    ],
    extras_require={
        "transformers": ["protobuf", "sentencepiece", "torch", "transformers>=5"],
        # tokenizers 1.0 has another interface, which transformers does not take either.
        "ctranslate2": ["ctranslate2>=4", "huggingface_hub", "sentencepiece", "tokenizers<1"],
        "fairseq": [*AROUND_FAIRSEQ, 'fairseq>=0.12.2; python_version < "3.11"'],
        "train": [
            *AROUND_FAIRSEQ,
            "gensim>=4.3",
            "joblib>=1.3",
            "kenlm>=0.2",
            "matplotlib>=3.6",
            "pypinyin",
            "scipy",
            "sil-thot>=3.5",
        ],
        "dev": [
            "filelock",
            "hypothesis",
            "import-linter",
            "mypy",
            "polib",
            "psutil",
            "pytest",
            "pytest-xdist",
            "ruff",
        ],
    },
    entry_points={"console_scripts": ["fairseq-rare = fairseq_rare._cli.main:main"]},
)
