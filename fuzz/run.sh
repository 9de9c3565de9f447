#!/usr/bin/env bash
# Fuzzes each target, or those named, for SECONDS each. Needs `cargo install cargo-fuzz`.
# usage: fuzz/run.sh SECONDS [TARGET...]
set -euo pipefail
cd "$(dirname "$0")"
seconds=${1:?usage: fuzz/run.sh SECONDS [TARGET...]}
shift
targets=("$@")
(($#)) || mapfile -t targets < <(cargo fuzz list)
# The same versions as the product's.
cp ../Cargo.lock .

failed=()
for target in "${targets[@]}"; do
  case $target in
    cluster_file | markdown) samples=(../content ../generator/starter) ;;
    sacct) samples=(../tests/fixtures/sacct) ;;
    slurm_dump) samples=(../tests/fixtures/slurm) ;;
    *) samples=() ;;
  esac
  mkdir -p "corpus/$target"
  # The project has no unsafe code, so it needs no sanitizer, and therefore no nightly Rust.
  cargo fuzz run --dev --sanitizer none "$target" "corpus/$target" "cases/$target" "${samples[@]}" -- \
    -max_total_time="$seconds" -max_len=8192 -timeout=10 -print_final_stats=1 || failed+=("$target")
done
if ((${#failed[@]})); then
  echo "Failed: ${failed[*]}. Each input is in fuzz/artifacts/. With its fix, move it to fuzz/cases/." >&2
  exit 1
fi
