#!/usr/bin/env bash
# The LibreOffice tables of docs/results.md, from the download on. It takes two cores over an hour,
# and resumes where it stopped.
#
#   examples/libreoffice/results.sh WORK [more flags of `fairseq-rare experiment`]
set -euo pipefail
work=${1:?usage: results.sh WORK [flags]}
shift
more=("$@")

experiment() {
    "$(dirname "$0")/experiment.sh" "$work" --train-flags='--validate-interval 99 --save-interval 99' \
        "$@" "${more[@]}"
}

larger=(--nwordssrc 2000 --nwordstgt 2000 --max-update 6000 --workdir "$work/words2000")
parts=$(echo zero zero-off-{ngrams,pool,phrases,distinct,matching,copying,splitting,context,blanks,nudging,coverage})
experiment "${larger[@]}" --systems bpe4000,unk,unk+lookup,zero
experiment --max-update 2000 --workdir "$work/paper" \
    --systems unk,posunk,no-rep,simple,bi-lm,bi-sim,phrase-based,zero
experiment --max-update 3000 --seeds 1,2,3 --systems unk,posunk,bi-sim
cp "$work/test.md" "$work/three-seeds.md"
experiment --max-update 3000 --systems unk,unk+lookup,bi-sim,bi-sim+lookup,bi-sim+warm
experiment "${larger[@]}" --gen-subset valid --systems "${parts// /,}"
