<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.vatchain</groupId>
    <artifactId>vatchain</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>client</artifactId>
  <description>The gRPC client and the keyring.</description>

  <dependencies>
    <dependency>
      <groupId>org.vatchain</groupId>
      <artifactId>abci-app</artifactId>
    </dependency>
    <dependency>
      <groupId>org.vatchain</groupId>
      <artifactId>abci-app</artifactId>
      <type>test-jar</type>
    </dependency>
  </dependencies>
</project>
