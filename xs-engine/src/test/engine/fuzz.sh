#!/bin/bash
# Fuzzes the newest engine's parsers under the sanitizers: fuzz.sh SECONDS [TARGET...]
# It needs clang. Corpora and findings stay in xs-engine/target/fuzz, and the next run goes on there.
set -euo pipefail
seconds=$1
targets=("${@:2}")
((${#targets[@]})) || targets=(json regexp snapshot wire)

here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$here/../../../target/fuzz"
cd "$here/../../../target/fuzz"
cp -Rp "$here"/../../main/engine/* "$here"/* .
[[ -d node_modules ]] || npm ci --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error

export ASAN_OPTIONS=strict_memcmp=0:detect_leaks=0 FUZZ_HEAP=fuzz.heap
node adapt-xs.js xsnap-2
make --silent --jobs="$(nproc)" --file=fuzz.mk fuzzer fuzz.heap XSNAP=2 CC=clang \
  CFLAGS="$(< sanitizers.flags) -fsanitize=fuzzer-no-link"
node seeds.js fuzz.heap "$here/../resources/org/vatchain/xs/process/probes.json"

# As large as the stack that the engine gives itself.
ulimit -s 262144
for target in "${targets[@]}"; do
  FUZZ_TARGET=$target ./fuzzer "corpus/$target" -max_total_time="$seconds" -timeout=60 \
    -rss_limit_mb=4096 -artifact_prefix="$target-" -print_final_stats=1 -verbosity=0 -print_funcs=0
done
