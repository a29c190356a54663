"""Where results are kept that only save time, and so can be deleted."""

from __future__ import annotations

import os
from pathlib import Path


def cache_folder(name: str) -> Path | None:
    """None for a user who has no home folder."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(home, "fairseq-rare", name) if os.path.isabs(home) else None
