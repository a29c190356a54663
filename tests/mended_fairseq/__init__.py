"""A `--user-dir` with the least that lets stock fairseq run, to compare our engine with."""

import argparse

import torch
from fairseq.tasks.translation_from_pretrained_bart import TranslationFromPretrainedBARTTask

torch.serialization.add_safe_globals([argparse.Namespace])
# The task reads self.args, which its base class no longer sets.
TranslationFromPretrainedBARTTask.args = property(lambda task: task.cfg)
