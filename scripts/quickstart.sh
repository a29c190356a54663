#!/usr/bin/env bash
# Prepare, train a small model, and translate with and without restoration.
#
#   scripts/quickstart.sh                        on LibreOffice's help, Chinese to English
#   scripts/quickstart.sh corpus.fr corpus.en    on your own raw text; the suffixes name the languages
#
# WORK is where it writes, WORDS the size of each vocabulary, and UPDATES the training budget.
set -euo pipefail
if (($# != 0 && $# != 2)); then
    echo "usage: $0 [SOURCE_FILE.LANG TARGET_FILE.LANG]" >&2
    exit 2
fi
source "$(dirname "$0")/venv.sh"
words=${WORDS:-1000} updates=${UPDATES:-3000}

if (($#)); then
    language() { local name=${1%.gz}; name=${name%.xz}; echo "${name##*.}"; }
    src=$(language "$1") tgt=$(language "$2")
    work=${WORK:-$root/work/quickstart-$src-$tgt}
    fairseq-rare split "$1" "$2" -s "$src" -t "$tgt" --destdir "$work/raw"
else
    src=zh tgt=en work=${WORK:-$root/work/quickstart}
    [[ -s $work/raw/train.en ]] || "$root/examples/libreoffice/fetch.sh" "$work/raw"
fi

data=$work/data
"$root/scripts/preprocess.sh" --lowercase "$src" "$tgt" "$work/raw" "$data" \
    --nwordssrc "$words" --nwordstgt "$words" --workers 2 --skip-bi-lm

# A model for each text and size, so that a second run resumes the right one.
model=$work/model-$(cat "$data"/text/train.* "$data"/dict.* | cksum | cut -d' ' -f1)-$updates
plugin=(--user-dir "$(fairseq-rare user-dir)" --task rare_translation --num-workers 0)
export PYTHONWARNINGS=ignore
echo "Training for $updates updates; the log is $work/train.log" >&2
if [[ ! -e $model/done ]]; then
    fairseq-train "$data" "${plugin[@]}" --arch rare_lstm_small --save-dir "$model" \
        --optimizer adam --adam-betas '(0.9,0.98)' --lr 0.003 --clip-norm 1 --batch-size 64 \
        --lr-scheduler polynomial_decay --warmup-updates $((updates / 20)) \
        --max-update "$updates" --total-num-update "$updates" \
        --criterion label_smoothed_cross_entropy --label-smoothing 0.1 \
        --no-epoch-checkpoints --log-format simple 2>&1 | tee "$work/train.log" |
        awk -F' [|] ' '/valid on|rror|^fairseq-rare/ {print (NF > 8 ? $4 ", " $8 : $0); fflush()}' >&2
    touch "$model/done"
fi

translate() {
    local output=$work/$1
    shift
    fairseq-generate "$data" "${plugin[@]}" --path "$model/checkpoint_best.pt" --max-tokens 2000 \
        --max-len-a 3 --max-len-b 10 --rare-records "$output.jsonl" "$@" >"$output" 2>"$output.log" ||
        { tail -n 5 "$output.log" >&2; exit 1; }
}
translate not-restored
translate restored --restore-rare
cd "$work"
fairseq-rare evaluate data --source "data/text/test.$src" --reference "data/text/test.$tgt" \
    not-restored restored --examples 4 --report report.html
echo
echo "More in $work/report.html"
