<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.vatchain</groupId>
    <artifactId>vatchain</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>vat-remote</artifactId>
  <description>Remote workers, the placement of vats on them, and their protocol.</description>

  <dependencies>
    <dependency>
      <groupId>org.vatchain</groupId>
      <artifactId>xs-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-netty-shaded</artifactId>
    </dependency>
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-stub</artifactId>
    </dependency>
    <dependency>
      <groupId>org.vatchain</groupId>
      <artifactId>cdp</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>org.vatchain</groupId>
      <artifactId>xs-engine</artifactId>
      <type>test-jar</type>
    </dependency>
  </dependencies>
</project>
