#!/bin/sh
# Installs the two programs that the tests need and conda-forge lacks, if they are missing: Chromium and promtool.
set -eu
has() { command -v "$1" >/dev/null; }
has chromium && has promtool && exit
has apt-get || { echo "The tests need chromium and promtool on PATH." >&2; exit 1; }
as_root=$([ "$(id -u)" = 0 ] || echo sudo)
$as_root apt-get update -qq
has chromium || $as_root apt-get install -y -qq --no-install-recommends chromium
if ! has promtool; then # installing its package would also start a server
  folder=$(mktemp -d)
  (cd "$folder" && apt-get download -qq prometheus && dpkg -x prometheus_*.deb .)
  $as_root install "$folder/usr/bin/promtool" /usr/local/bin
  rm -r "$folder"
fi
