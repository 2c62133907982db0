#!/bin/sh
# Builds the pinned CometBFT into $GOBIN, from its module and with two lines changed.
#
# Its ABCI client flushes by a timer that fires again at once until the sender is listening, and
# meanwhile keeps the sender from running. Under load that spinning is a third of CometBFT's CPU
# time. With room for one signal in the channel, the timer never has to try again: a signal
# that is still waiting there stands for this one too.
set -eu

module=github.com/cometbft/cometbft@v0.38.27
timer=libs/timer/throttle_timer.go

source=$(mktemp -d)
trap 'rm -rf "$source"' EXIT
cd "$source"
go mod download "$module"
original=$(go env GOMODCACHE)/$module
cp -R --no-preserve=mode "$original/." .
sed -i -e 's/var ch = make(chan struct{})$/var ch = make(chan struct{}, 1)/' \
  -e '/^\tdefault:$/ { n; s/t.timer.Reset(t.dur)/t.isSet = false/ }' "$timer"
[ "$(diff "$original/$timer" "$timer" | grep -c "^>")" = 2 ]
go build -o "$GOBIN/cometbft" ./cmd/cometbft
