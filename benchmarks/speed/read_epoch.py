"""Set up a task, and read one epoch of its training batches: DIR TASK SOURCE TARGET WORKERS."""

import importlib
import sys

from fairseq import options, tasks
from fairseq.dataclass.utils import convert_namespace_to_omegaconf

data, name, source, target, workers = sys.argv[1:]
if name != "translation":
    importlib.import_module(f"fairseq_rare.tasks.{name}")
flags = [data, "--task", name, "-s", source, "-t", target, "--arch", "lstm"]
cfg = convert_namespace_to_omegaconf(
    options.parse_args_and_arch(options.get_training_parser(), flags)
)
task = tasks.setup_task(cfg.task)
task.load_dataset("train")
epochs = task.get_batch_iterator(task.dataset("train"), max_tokens=4000, num_workers=int(workers))
print(sum(batch["ntokens"] for batch in epochs.next_epoch_itr()))
