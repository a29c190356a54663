#!/usr/bin/env bash
# From raw parallel text to a prepared folder.
set -euo pipefail
usage() {
    cat >&2 <<USAGE
usage: $0 [--lowercase] SOURCE_LANG TARGET_LANG RAW DIR [flags of \`fairseq-rare prepare\`]

RAW is a folder with train.LANG and perhaps valid.LANG and test.LANG, plain or compressed.
The tokenised text goes to DIR/text, and the prepared data to DIR.
USAGE
    exit 2
}
case=()
if [[ ${1:-} == --lowercase ]]; then case=(--lowercase) && shift; fi
(($# >= 4)) || usage
source_lang=$1 target_lang=$2 raw=$3 dir=$4
shift 4
if [[ $raw -ef $dir/text ]]; then
    echo "$raw: the tokenised text would replace the raw text there; choose another DIR" >&2
    exit 2
fi
command -v fairseq-rare >/dev/null || source "$(dirname "$0")/venv.sh"

prefixes=()
for split in train valid test; do
    found=
    for lang in "$source_lang" "$target_lang"; do
        for file in "$raw/$split.$lang"{,.gz,.xz,.bz2}; do
            [[ -e $file ]] || continue
            fairseq-rare tokenize --lang "$lang" ${case[@]+"${case[@]}"} \
                --input "$file" --output "$dir/text/$split.$lang"
            found+=x
            continue 2
        done
        if [[ $split == train ]]; then
            echo "$raw/train.$lang: no such file; give the folder that holds the raw text" >&2
            exit 1
        fi
        rm -f "$dir/text/$split.$lang"
    done
    [[ -z $found ]] || prefixes+=("--${split}pref" "$dir/text/$split")
done
fairseq-rare prepare -s "$source_lang" -t "$target_lang" "${prefixes[@]}" --destdir "$dir" "$@"
