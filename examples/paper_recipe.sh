#!/usr/bin/env bash
# The paper's training (§4.2, §4.6): its network, Adadelta, early stopping on validation BLEU, and
# a start from the baseline's weights. At the paper's sizes it needs a GPU.
#
#   examples/paper_recipe.sh DIR MODELS [METHOD [more flags of fairseq-train]]
set -euo pipefail
(($# >= 2)) || { echo "usage: $0 DIR MODELS [METHOD [flags]]" >&2; exit 2; }
data=$1 models=$2 method=${3:-bi-sim}
shift $(($# < 3 ? $# : 3))

train() {
    fairseq-train "$data" --user-dir "$(fairseq-rare user-dir)" --task rare_translation \
        --arch rare_lstm --batch-size 80 --clip-norm 1 \
        --optimizer adadelta --adadelta-rho 0.95 --adadelta-eps 1e-6 --lr 1 \
        --eval-bleu --eval-tokenized-bleu --eval-bleu-args '{"beam": 5}' \
        --best-checkpoint-metric bleu --maximize-best-checkpoint-metric --patience 5 \
        --no-epoch-checkpoints "$@"
}
train --rare-method unk --save-dir "$models/unk" "$@"
train --rare-method "$method" --save-dir "$models/$method" \
    --finetune-from-model "$models/unk/checkpoint_best.pt" "$@"
