# From the repository's root: docker build -f docker/Dockerfile -t vatchain .
#
# All three are one Debian release, since the JavaScript engine is linked against its C library.
ARG GO_IMAGE=golang:1.25-bookworm
ARG NODE_IMAGE=node:20-bookworm
ARG RUNTIME_IMAGE=debian:bookworm-slim

FROM ${GO_IMAGE} AS cometbft
COPY node/src/main/resources/org/vatchain/node/cometbft/build-cometbft.sh /
RUN CGO_ENABLED=0 GOBIN=/out sh /build-cometbft.sh

# This image brings the C compiler too.
FROM ${NODE_IMAGE} AS vatd
RUN apt-get update \
 && apt-get install --yes --no-install-recommends maven openjdk-17-jdk-headless
WORKDIR /src
COPY . .
RUN mvn --batch-mode --no-transfer-progress -Dquick -Dmaven.test.skip package

FROM ${RUNTIME_IMAGE}
RUN mkdir -p /usr/share/man/man1 \
 && apt-get update \
 && apt-get install --yes --no-install-recommends curl jq openjdk-17-jre-headless \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --create-home vatd \
 && install --directory --owner vatd --group vatd /home/vatd/node /home/vatd/network
COPY --from=cometbft /out/cometbft /usr/local/bin/
COPY --from=vatd /src/cli/target/vatd /opt/vatd
COPY docker/bin /opt/vatd/bin
ENV PATH=/opt/vatd/bin:$PATH VATD_HOME=/home/vatd/node VATD_COMETBFT=/usr/local/bin/cometbft
# The first run records the class archive, where a later one could not write.
RUN vatd --version

USER 10001
WORKDIR /home/vatd
VOLUME /home/vatd/node
# Peers, CometBFT's RPC, gRPC, REST and the monitor.
EXPOSE 26656 26657 9090 1317 1322
HEALTHCHECK --interval=10s --start-period=3m CMD ["height-is-rising"]
CMD ["vatd", "start"]
