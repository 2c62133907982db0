<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.vatchain</groupId>
    <artifactId>vatchain</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>abci-app</artifactId>
  <description>The ABCI application: transactions, modules, the Merkle store and queries.</description>

  <dependencies>
    <dependency>
      <groupId>org.vatchain</groupId>
      <artifactId>swingset-kernel</artifactId>
    </dependency>
    <dependency>
      <groupId>org.vatchain</groupId>
      <artifactId>state-sync</artifactId>
    </dependency>
  </dependencies>
</project>
