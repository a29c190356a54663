#!/usr/bin/env bash
# The paper's Table 1 and figures on LibreOffice's help. Each model takes one core 5 to 8 minutes.
#
#   examples/libreoffice/experiment.sh WORK [more flags of `fairseq-rare experiment`]
set -euo pipefail
work=${1:?usage: experiment.sh WORK [flags]}
shift
[[ -s $work/raw/train.en ]] || "$(dirname "$0")/fetch.sh" "$work/raw"
for file in {train,valid,test}.{zh,en}; do
    fairseq-rare tokenize --lang "${file#*.}" --lowercase --input "$work/raw/$file" --output "$work/text/$file"
done
workdir=(--workdir "$work")
for flag in "$@"; do
    if [[ $flag == --workdir || $flag == --workdir=* ]]; then workdir=(); fi
done
fairseq-rare experiment -s zh -t en --nwordssrc 1000 --nwordstgt 1000 --workers 2 ${workdir[@]+"${workdir[@]}"} \
    --trainpref "$work/text/train" --validpref "$work/text/valid" --testpref "$work/text/test" "$@"
