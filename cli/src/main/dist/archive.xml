<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <fileSets>
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory/>
      <includes>
        <include>LICENSE</include>
        <include>NOTICE</include>
        <include>README.md</include>
        <include>CHANGELOG.md</include>
        <include>docs/**</include>
        <!-- By kind, since trying an example leaves a home with keys in its directory. -->
        <include>examples/**/*.java</include>
        <include>examples/**/*.js</include>
        <include>examples/**/*.ts</include>
        <include>examples/**/META-INF/services/*</include>
        <include>examples/*/*.md</include>
        <include>examples/*/.npmrc</include>
        <include>examples/*/*config.json</include>
        <include>examples/*/package*.json</include>
        <include>examples/*/permit.json</include>
        <include>examples/*/pom.xml</include>
        <include>examples/*/vats.json</include>
        <include>examples/*/web/*.css</include>
        <include>examples/*/web/*.html</include>
        <!-- The examples depend on these. -->
        <include>npm/client/*</include>
        <include>npm/types/*</include>
      </includes>
      <excludes>
        <exclude>**/node_modules/**</exclude>
        <exclude>**/target/**</exclude>
      </excludes>
    </fileSet>
  </fileSets>
  <componentDescriptors>
    <componentDescriptor>program.xml</componentDescriptor>
  </componentDescriptors>
</assembly>
