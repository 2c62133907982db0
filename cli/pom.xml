<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.vatchain</groupId>
    <artifactId>vatchain</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>cli</artifactId>
  <description>The vatd command.</description>

  <properties>
    <archive.name>vatd-${project.version}-linux-${os.arch}</archive.name>
    <archive.skip>false</archive.skip>
    <end-to-end.forks>2</end-to-end.forks>
    <!-- How jars with native code name this CPU. -->
    <native.arch>x86_64</native.arch>
    <native.netty-arch>x86_64</native.netty-arch>
  </properties>

  <profiles>
    <profile>
      <id>aarch64</id>
      <activation>
        <os>
          <arch>aarch64</arch>
        </os>
      </activation>
      <properties>
        <native.arch>aarch64</native.arch>
        <native.netty-arch>aarch_64</native.netty-arch>
      </properties>
    </profile>
  </profiles>

  <dependencies>
    <dependency>
      <groupId>org.vatchain</groupId>
      <artifactId>testnet</artifactId>
      <!-- A second Bouncy Castle, and native code for systems that the engine does not run on. -->
      <exclusions>
        <exclusion>
          <groupId>org.bouncycastle</groupId>
          <artifactId>bcprov-jdk15to18</artifactId>
        </exclusion>
        <exclusion>
          <groupId>fr.acinq.secp256k1</groupId>
          <artifactId>secp256k1-kmp-jni-jvm-darwin</artifactId>
        </exclusion>
        <exclusion>
          <groupId>fr.acinq.secp256k1</groupId>
          <artifactId>secp256k1-kmp-jni-jvm-mingw</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>jul-to-slf4j</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <addClasspath>true</addClasspath>
            </manifest>
          </archive>
        </configuration>
      </plugin>
      <!-- Bouncy Castle's jar is signed. The JVM would check that at every start, and archive none
           of its classes, so they go into our jar. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/vatd.jar</outputFile>
              <artifactSet>
                <includes>org.bouncycastle:*</includes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>org.bouncycastle:*</artifact>
                  <includes>
                    <include>org/**</include>
                    <include>META-INF/LICENSE*</include>
                  </includes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- bin/vatd and its jars, which need only a Java runtime: in target/vatd, and as an archive. -->
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <configuration>
          <appendAssemblyId>false</appendAssemblyId>
          <attach>false</attach>
          <tarLongFileMode>posix</tarLongFileMode>
        </configuration>
        <executions>
          <execution>
            <id>directory</id>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>src/main/dist/directory.xml</descriptors>
              <finalName>vatd</finalName>
            </configuration>
          </execution>
          <execution>
            <id>archive</id>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>src/main/dist/archive.xml</descriptors>
              <finalName>${archive.name}</finalName>
              <skipAssembly>${archive.skip}</skipAssembly>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- The end-to-end tests, *IT, unpack that archive and run it as real processes. -->
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
          <trimStackTrace>false</trimStackTrace>
          <!-- This order starts the longest, TestnetIT, early. -->
          <forkCount>${end-to-end.forks}</forkCount>
          <runOrder>reversealphabetical</runOrder>
          <!-- Each keeps a network up for a minute or more, so .ci/long runs them. -->
          <excludes>
            <exclude>**/StateSyncIT.java</exclude>
            <exclude>**/JoinIT.java</exclude>
            <exclude>**/HomeIT.java</exclude>
            <exclude>**/RemoteValidatorIT.java</exclude>
            <exclude>**/ForensicsIT.java</exclude>
          </excludes>
          <!-- Some commands run in the tests' own JVM. -->
          <excludedEnvironmentVariables>VATD_HOME,VATD_GRPC,VATD_COMETBFT</excludedEnvironmentVariables>
          <argLine>-Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED</argLine>
          <systemPropertyVariables>
            <vatd.script>${project.build.directory}/vatd/bin/vatd</vatd.script>
            <vatd.archive>${project.build.directory}/${archive.name}.tar.gz</vatd.archive>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
