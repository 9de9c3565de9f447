#!/bin/sh
# Installs clusterbook into FOLDER/bin, for the workflows that publish this site.
# usage: sh install-clusterbook.sh FOLDER
#
# Fill in the two lines below, in one of two ways. Use a source that you trust: its code runs in your CI.
#
#   A release archive, which takes seconds:
#     source   its https address, or its path from the root of this repository; it ends in .tar.gz
#     pin      what `sha256sum ARCHIVE` prints before the name
#   A git repository, which takes some minutes and Rust:
#     source   its address
#     pin      a whole commit id, as `git rev-parse HEAD` prints it
source=''
pin=''

set -eu
folder=${1:?usage: sh install-clusterbook.sh FOLDER}

stop() {
  echo "error: $1" >&2
  exit 1
}

# A branch or a tag can be moved to other code, so only a whole digest counts.
expect_pin() {
  echo "$pin" | grep -Eqx "[0-9a-f]{$1}" || stop "in $0, 'pin' must be $2: $1 hexadecimal digits"
}

from_archive() {
  expect_pin 64 "the SHA-256 of the archive"
  archive=$folder/archive.tar.gz
  case $source in
    *://*) curl --fail --silent --show-error --location --output "$archive" "$source" ;;
    *) cp -- "$source" "$archive" ;;
  esac
  found=$(sha256sum <"$archive" | cut -d ' ' -f 1)
  [ "$found" = "$pin" ] || stop "$source is not the archive that $0 pins: its SHA-256 is $found"
  tar --extract --gzip --file "$archive" --directory "$folder/bin" --strip-components 1 --wildcards '*/clusterbook'
  rm "$archive"
}

from_git() {
  expect_pin 40 "a whole commit id"
  cargo install --locked --force --root "$folder" --git "$source" --rev "$pin" clusterbook
}

[ -n "$source" ] || stop "nothing says where clusterbook comes from: fill in 'source' and 'pin' at the top of $0"
if [ -f "$folder/pin" ] && [ "$(cat "$folder/pin")" = "$pin" ]; then
  exit
fi
mkdir -p "$folder/bin"
case $source in
  *.tar.gz) from_archive ;;
  *) from_git ;;
esac
echo "$pin" >"$folder/pin"
