#!/usr/bin/env bash
# Get about 21,000 Chinese-English pairs from LibreOffice's help, out of Debian's packages.
# It needs no root, and installs nothing.   Usage: fetch.sh OUTPUT_FOLDER
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
output=${1:?usage: fetch.sh OUTPUT_FOLDER}
if ! command -v apt-get >/dev/null; then
    echo "The sample corpus comes from Debian's packages, and apt-get is missing here." >&2
    echo "Give your own text instead: scripts/quickstart.sh corpus.zh corpus.en" >&2
    exit 1
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$output" "$scratch/lists/partial"

# Package lists of our own, since the system's may be missing or old.
apt=(apt-get -qq -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch"
    -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update >&2 || echo "Not every package list could be fetched; trying with the rest." >&2
(cd "$scratch" && "${apt[@]}" download libreoffice-help-zh-cn libreoffice-help-en-us >&2)
for package in "$scratch"/*.deb; do
    dpkg -x "$package" "$scratch/files"
done
python "$here/extract.py" "$scratch/files/usr/share/libreoffice/help" "$output"
