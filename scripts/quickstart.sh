#!/usr/bin/env bash
# Prepare, train a small model, and translate with and without restoration.
#
#   scripts/quickstart.sh                        on LibreOffice's help, Chinese to English
#   scripts/quickstart.sh corpus.fr corpus.en    on your own raw text; the suffixes name the languages
#
# Without apt-get, which fetches LibreOffice's help, it takes the toy corpus in examples/toy.
# WORK is where it writes, WORDS the size of each vocabulary, and UPDATES the training budget.
set -euo pipefail
if (($# != 0 && $# != 2)); then
    echo "usage: $0 [SOURCE_FILE.LANG TARGET_FILE.LANG]" >&2
    exit 2
fi
source "$(dirname "$0")/venv.sh"
words=1000 updates=3000
# Threads gain this small model little, and wait for each other whenever another job has a core.
export OMP_NUM_THREADS=${OMP_NUM_THREADS:-1}

if (($#)); then
    language() { local name=${1%.gz}; name=${name%.xz}; name=${name%.bz2}; echo "${name##*.}"; }
    src=$(language "$1") tgt=$(language "$2")
    if [[ ${1##*/} != *.* || ${2##*/} != *.* ]]; then
        echo "The files' suffixes must name their languages, as in corpus.fr corpus.en" >&2
        exit 2
    fi
    work=${WORK:-$root/work/quickstart-$src-$tgt}
    raw=$work/raw
    fairseq-rare split "$1" "$2" -s "$src" -t "$tgt" --destdir "$raw"
else
    src=zh tgt=en work=${WORK:-$root/work/quickstart}
    raw=$work/raw
    if [[ -s $raw/train.zh && -s $raw/train.en ]]; then
        :
    elif command -v apt-get >/dev/null; then
        "$root/examples/libreoffice/fetch.sh" "$raw"
    else
        echo "apt-get is missing, so this uses the made-up language of examples/toy in place of" \
            "LibreOffice's help. For real text: $0 corpus.fr corpus.en" >&2
        src=xx work=${WORK:-$root/work/quickstart-toy} raw=$root/examples/toy words=64 updates=200
    fi
fi
words=${WORDS:-$words} updates=${UPDATES:-$updates}
if [[ ! $updates =~ ^[1-9][0-9]*$ ]]; then
    echo "UPDATES must be a whole number, such as 3000" >&2
    exit 2
fi
recipe=$(python -m fairseq_rare._experiment.training "$updates")

data=$work/data
"$root/scripts/preprocess.sh" --lowercase "$src" "$tgt" "$raw" "$data" \
    --nwordssrc "$words" --nwordstgt "$words" --workers 2 --skip-bi-lm

# A model for each text, size and recipe, so that a second run resumes the right one.
model=$work/model-$(cat "$data"/text/train.* "$data"/dict.* - <<<"$recipe" | cksum | cut -d' ' -f1)-$updates
plugin=(--user-dir "$(fairseq-rare user-dir)" --task rare_translation --num-workers 0)
export PYTHONWARNINGS=ignore
echo "Training for $updates updates; the log is $work/train.log" >&2
if [[ ! -e $model/done ]]; then
    read -ra flags <<<"$recipe"
    fairseq-train "$data" "${plugin[@]}" "${flags[@]}" --save-dir "$model" 2>&1 |
        tee "$work/train.log" |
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
translate not-restored --no-restore-rare
translate restored
cd "$work"
fairseq-rare evaluate data --source "data/text/test.$src" --reference "data/text/test.$tgt" \
    not-restored restored --examples 4 --report report.html
echo
echo "More in $work/report.html"
