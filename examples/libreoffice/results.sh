#!/usr/bin/env bash
# The LibreOffice tables of docs/results.md, from the download on. It takes two cores a few hours,
# and resumes where it stopped.
#
#   examples/libreoffice/results.sh WORK [more flags of `fairseq-rare experiment`]
#
# Where the CPU has bfloat16 instructions, add --train-flags=--amp.
set -euo pipefail
work=${1:?usage: results.sh WORK [flags]}
shift
more=("$@")

experiment() {
    local words=$1
    shift
    "$(dirname "$0")/experiment.sh" "$work" --workdir "$work/words$words" \
        --nwordssrc "$words" --nwordstgt "$words" --max-update 6000 "$@" "${more[@]}"
}

experiment 2000 --seeds 1,2,3 --systems bpe4000,bpe4000+guided,unk,unk+lookup,zero
experiment 2000 --systems unk,unk+lookup,unk+zero,posunk,no-rep,bi-sim,bi-sim+lookup,large,\
phrase-based,bpe4000,bpe4000+zero,transformer4000,transformer4000+zero,zero
for words in 1000 4000; do
    experiment "$words" --systems unk,unk+lookup,zero
done
