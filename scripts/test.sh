#!/usr/bin/env bash
# Run the tests. Any arguments go to pytest.
set -euo pipefail
source "$(dirname "$0")/venv.sh"
cd "$root"
python -m pytest "$@"
