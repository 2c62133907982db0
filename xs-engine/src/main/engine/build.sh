#!/bin/sh
# Builds each worker version's engine and booted heap into the directory given. The result is kept
# in the user's cache under a digest of its inputs. CC, CFLAGS and EMULATOR select another compiler
# or CPU, and VERSIONS fewer versions.
set -eu

fail() {
  echo "$1" >&2
  exit 1
}

need() {
  command -v "$1" > /dev/null || fail "Building the JavaScript engine needs $1: install $2."
}

[ $# = 1 ] || fail "usage: build.sh OUTPUT_DIRECTORY"
[ "$(uname -s)" = Linux ] || fail "The JavaScript engine builds on Linux only."
mkdir -p "$1"
output=$(cd "$1" && pwd)
cd "$(dirname "$0")"
export LC_ALL=C CC="${CC:-cc}" CFLAGS="${CFLAGS:-}" EMULATOR="${EMULATOR:-}"
versions=${VERSIONS:-1 2}

inputs=$({
  echo "$(uname -m) $CC $CFLAGS $versions"
  find build.sh ./*.js Makefile package-lock.json patches src -type f | sort | xargs sha256sum
} | sha256sum | cut -c1-20)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/vatchain
built=$cache/engine-build-$inputs

build() {
  need "${CC%% *}" "a C compiler (gcc 10 or later, or clang)"
  need make "GNU make"
  need patch "GNU patch"
  need node "Node.js 20 or later"
  need npm "npm, which comes with Node.js"
  echo "Compiling the JavaScript engine. This takes a minute or two, once." >&2
  scratch=$built.partial
  rm -rf "$scratch"
  mkdir -p "$scratch/out"
  cp -R ./*.js Makefile package.json package-lock.json patches src "$scratch"
  cd "$scratch"
  npm ci --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error >&2
  for version in $versions; do
    node adapt-xs.js "xsnap-$version" >&2
    make --silent --jobs="$(nproc)" XSNAP="$version" >&2
    mkdir "out/xsnap-$version"
    mv "xsnap-$version/xs-worker" "xsnap-$version/boot.heap" "out/xsnap-$version"
  done
  (cd out && sha256sum ./*/* > SHA256SUMS && sync ./*/* ./*)
  mv out "$built"
  cd "$cache"
  rm -rf "$scratch"
}

if [ ! -d "$built" ]; then
  need flock "util-linux"
  mkdir -p "$cache"
  exec 9> "$built.lock"
  flock 9
  [ -d "$built" ] || build
  rm -f "$built.lock"
fi

# The sums go last, so a copy that was interrupted is made again.
cmp -s "$built/SHA256SUMS" "$output/SHA256SUMS" ||
  cp -R "$built"/xsnap-* "$built/SHA256SUMS" "$output"
