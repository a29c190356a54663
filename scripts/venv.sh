# Sourced by the other scripts: builds .venv if it is missing, and puts it on the PATH.
# PYTHON names the interpreter. With FAIRSEQ_RARE_ENV, that environment is used as it is.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
environment=${FAIRSEQ_RARE_ENV:-$root/.venv}
# An environment that was built for other requirements is brought up to date.
wanted=$(cat "$root/setup.py" "$root/constraints.txt" | cksum)
if [[ -z ${FAIRSEQ_RARE_ENV:-} && $(cat "$environment/.complete" 2>/dev/null) != "$wanted" ]]; then
    echo "Building $environment. The first time, compiling can take ten minutes." >&2
    "${PYTHON:-python3}" -c 'import sys; sys.exit(not (3, 10) <= sys.version_info < (3, 13) and "Training needs Python 3.10 to 3.12; name one in PYTHON.")'
    "${PYTHON:-python3}" -m venv "$environment"
    # Upstream fairseq, which Python 3.10 gets, has metadata that pip 24.1 refuses.
    "$environment/bin/python" -m pip install --quiet 'pip<24.1; python_version < "3.11"' wheel >&2
    # The variable, unlike the flag, also reaches fairseq's build, which would fetch another torch.
    (cd "$root" && PIP_CONSTRAINT=constraints.txt "$environment/bin/python" -m pip install --quiet \
        --editable ".[dev,test-server,fairseq,train,transformers,ctranslate2,chat]" >&2)
    echo "$wanted" >"$environment/.complete"
fi
export PATH=$environment/bin:$PATH
