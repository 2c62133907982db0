# What .ci/run and .ci/long share. Both run from the root of the checkout.

# Takes TOOL=PACKAGE pairs, and installs the Debian package of each tool that is missing. A tool is
# a command, or the absolute path of a file.
need() {
  local pair missing=()
  for pair; do
    command -v "${pair%=*}" > /dev/null || [[ $pair == /* && -e ${pair%=*} ]] || missing+=("${pair#*=}")
  done
  ((${#missing[@]})) || return 0
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

# Node.js and Go are new enough from Debian 13 on. The build and the tests fetch the rest
# themselves: the JavaScript engine, CosmJS and Playwright from npm, CometBFT and grpcurl from the
# Go module proxy.
build_tools=(
  javac=default-jdk-headless mvn=maven cc=build-essential make=make patch=patch node=nodejs npm=npm
)

forget_reports() {
  rm -rf ./*/target/{surefire,failsafe}-reports
}

# One line for each class that ran a test, the slowest first.
class_times() {
  find . -path './*/target/*-reports/TEST-*.xml' -exec grep -h -m 1 '<testsuite ' {} + |
    LC_ALL=C awk '
      function field(name) {
        match($0, " " name "=\"[^\"]*")
        return substr($0, RSTART + length(name) + 3, RLENGTH - length(name) - 3)
      }
      field("tests") + field("errors") {
        class = field("name")
        sub(/^org\.vatchain\./, "", class)
        failed = field("failures") + field("errors") ? "  FAILED" : ""
        printf "%8.1f %6d  %s%s\n", field("time"), field("tests"), class, failed
      }' | LC_ALL=C sort -rn
}

print_class_times() {
  printf '\n%8s %6s  %s\n' Seconds Tests Class
  class_times
}
