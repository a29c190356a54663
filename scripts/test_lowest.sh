#!/usr/bin/env bash
# Test the lowest version that setup.py admits of each library, in a fresh environment.
set -euo pipefail
source "$(dirname "$0")/venv.sh"
cd "$root"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export OMP_NUM_THREADS=1

# Each "name>=version" becomes "name==version". torch, fairseq and kenlm take minutes to fetch or
# to compile, so the installed ones are used.
grep -oE '"[A-Za-z0-9_-]+>=[0-9.]+' setup.py | tr -d '"' | sed 's/>=/==/' | sort -u |
    grep -vE '^(torch|fairseq|kenlm)' >"$scratch/lowest.txt"

python -m venv --without-pip "$scratch/venv"
lowest=$scratch/venv/bin/python
site_packages() { "$1" -c 'import sysconfig; print(sysconfig.get_path("purelib"))'; }

install() {
    python -m pip --python "$lowest" install --quiet --no-compile --no-warn-conflicts \
        --constraint "$scratch/lowest.txt" --editable ".[$1]"
}

# pytest would also load the plugins of the installed libraries that the lowest ones hide.
run_tests() {
    PATH=$scratch/venv/bin:$PATH PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 "$lowest" -m pytest -q \
        -p xdist.plugin -p no:cacheprovider --basetemp "$scratch/tests" "$@"
}

echo "== the core, with nothing else but the test tools"
install test
run_tests --light

echo "== the extras, over the installed torch and fairseq"
site_packages python >"$(site_packages "$lowest")/installed.pth"
install transformers,ctranslate2,train
run_tests \
    tests/engines/test_published.py \
    tests/engines/test_families.py::test_the_best_hypothesis_is_what_transformers_writes \
    tests/engines/test_t5.py::test_an_unk_stays_in_its_word_and_is_scored_as_it_was_written \
    tests/engines/test_t5.py::test_a_language_that_a_model_lacks_is_refused_before_its_weights_are_downloaded \
    tests/fairseq/test_public_engine.py::test_fastbpe_merges_in_the_files_order_and_knows_a_words_end \
    tests/rare/test_prepare.py::test_the_aligner_finds_the_toy_languages_words \
    tests/rare/test_names.py \
    tests/evaluation/test_evaluation.py::test_the_figures_of_a_case_counted_on_paper
