#!/usr/bin/env bash
# Rare words and a glossary for a model that stock fairseq trained: through the task, through pipes
# and from Python. It trains such a model on the toy corpus first, in about a minute.
#
#   examples/existing_model.sh [WORK]
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
toy=$here/toy work=${1:-work/existing-model}
text=(-s xx -t en --trainpref "$toy/train" --validpref "$toy/valid" --testpref "$toy/test")
data=$work/data checkpoint=$work/model/checkpoint_best.pt
mkdir -p "$work"
translations() { grep '^D-' | cut -f3; }

# What you already have.
if [[ ! -e $checkpoint ]]; then
    rm -rf "$data"
    fairseq-preprocess "${text[@]}" --nwordssrc 64 --nwordstgt 64 --destdir "$data"
    fairseq-train "$data" --arch transformer --encoder-layers 1 --decoder-layers 2 \
        --{en,de}coder-embed-dim=32 --{en,de}coder-ffn-embed-dim=64 \
        --{en,de}coder-attention-heads=2 --{en,de}coder-normalize-before --dropout 0 \
        --optimizer adam --lr 0.01 --clip-norm 1 --batch-size 32 --max-update 400 \
        --lr-scheduler polynomial_decay --total-num-update 400 \
        --no-epoch-checkpoints --num-workers 0 --save-dir "$work/model"
fi >"$work/log" 2>&1

# Add rare/ to its data folder. The files that are there stay as they are.
fairseq-rare prepare "${text[@]}" --destdir "$data" --skip-bi-lm \
    --srcdict "$data/dict.xx.txt" --tgtdict "$data/dict.en.txt" >>"$work/log" 2>&1

word() { awk -F'\t' -v english="$1" '$2 == english {print $1}' "$toy/words.tsv"; }
echo "$(word dog) $(word oyster) $(word sees) ." >"$work/input"
printf 'source,target\n%s,Irish setter\n' "$(word dog)" >"$work/glossary.csv"
model=("$data" --user-dir "$(fairseq-rare user-dir)" --path "$checkpoint")
exec 2>>"$work/log"

echo -n "stock:     "
fairseq-interactive "${model[@]}" <"$work/input" | translations

echo -n "restored:  "
fairseq-interactive "${model[@]}" --task rare_translation --restore-rare <"$work/input" | translations

echo -n "glossary:  "
fairseq-interactive "${model[@]}" --task rare_translation --restore-rare \
    --rare-glossary "$work/glossary.csv" <"$work/input" | translations

echo -n "pipes:     "
fairseq-rare replace "$data" --rare-glossary "$work/glossary.csv" --rare-records "$work/records" <"$work/input" |
    fairseq-interactive "${model[@]}" | translations |
    fairseq-rare restore "$data" --rare-records "$work/records"

echo -n "python:    "
python "$here/translate.py" "$work/model" "$data" "$work/glossary.csv" <"$work/input" | tail -n 1
