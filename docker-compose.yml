# Four validators:                      docker compose up
# And a node that joins by state sync:  docker compose --profile join up
name: vatchain

x-node: &node
  image: vatchain:local
  pull_policy: never
  environment:
    VALIDATORS: validator0 validator1 validator2 validator3
    VATD_JAVA_OPTS: ${VATD_JAVA_OPTS:-}
  healthcheck:
    test: [CMD, height-is-rising]
    interval: 5s
    retries: 6
    start_period: 5m
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: [no-new-privileges]

services:
  validator0:
    <<: *node
    build:
      context: .
      dockerfile: docker/Dockerfile
    command: [testnet-node, validator, validator0]
    volumes: [validator0:/home/vatd/node, network:/home/vatd/network]
    ports: ["127.0.0.1:26657:26657", "127.0.0.1:9090:9090", "127.0.0.1:1317:1317", "127.0.0.1:1322:1322"]

  validator1:
    <<: *node
    command: [testnet-node, validator, validator1]
    volumes: [validator1:/home/vatd/node, network:/home/vatd/network]
    ports: ["127.0.0.1:26667:26657", "127.0.0.1:9091:9090", "127.0.0.1:1318:1317", "127.0.0.1:1323:1322"]

  validator2:
    <<: *node
    command: [testnet-node, validator, validator2]
    volumes: [validator2:/home/vatd/node, network:/home/vatd/network]
    ports: ["127.0.0.1:26677:26657", "127.0.0.1:9092:9090", "127.0.0.1:1319:1317", "127.0.0.1:1324:1322"]

  validator3:
    <<: *node
    command: [testnet-node, validator, validator3]
    volumes: [validator3:/home/vatd/node, network:/home/vatd/network]
    ports: ["127.0.0.1:26687:26657", "127.0.0.1:9093:9090", "127.0.0.1:1320:1317", "127.0.0.1:1325:1322"]

  joiner:
    <<: *node
    profiles: [join]
    depends_on:
      validator0: {condition: service_healthy}
      validator1: {condition: service_healthy}
      validator2: {condition: service_healthy}
      validator3: {condition: service_healthy}
    command: [testnet-node, joiner, joiner]
    volumes: [joiner:/home/vatd/node, network:/home/vatd/network]
    ports: ["127.0.0.1:26697:26657", "127.0.0.1:9094:9090", "127.0.0.1:1321:1317", "127.0.0.1:1326:1322"]

volumes:
  validator0:
  validator1:
  validator2:
  validator3:
  joiner:
  network:
