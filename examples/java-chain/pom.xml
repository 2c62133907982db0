<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>org.example</groupId>
  <artifactId>ballot-chain</artifactId>
  <version>1.0.0</version>
  <description>A chain with a Java vat of its own.</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- Every validator must run the same jar, so each build gives the same bytes. -->
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
    <vatd.version>0.2.0</vatd.version>
  </properties>

  <dependencies>
    <!-- From the unpacked archive, which -Dvatd.home names: the very jar that the nodes run. -->
    <dependency>
      <groupId>org.vatchain</groupId>
      <artifactId>vat-worker</artifactId>
      <version>${vatd.version}</version>
      <scope>system</scope>
      <systemPath>${vatd.home}/lib/vat-worker-${vatd.version}.jar</systemPath>
    </dependency>
  </dependencies>

  <build>
    <finalName>ballot-chain</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
      </plugin>
    </plugins>
  </build>
</project>
