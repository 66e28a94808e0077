<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>4.2.0</version>
    <relativePath/>
  </parent>

  <groupId>io.lazaret</groupId>
  <artifactId>lazaret</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <name>Lazaret</name>
  <description>Change data capture and event intake with an auditable quarantine</description>

  <modules>
    <module>common/core</module>
    <module>common/platform</module>
    <module>common/store</module>
    <module>common/control</module>
    <module>capture-service</module>
    <module>validation-service</module>
    <module>sink-service</module>
    <module>replay-worker</module>
    <module>quarantine-api</module>
    <module>repair-ui</module>
    <module>standalone</module>
    <module>system-tests</module>
  </modules>

  <properties>
    <java.version>17</java.version>
    <skipped.tags>slow,spark</skipped.tags>

    <!-- Pinned: capture-service's debezium package hangs on this version's protected seams. -->
    <debezium.version>3.7.1.Final</debezium.version>
    <kafka.version>4.4.0</kafka.version>
    <archunit.version>1.5.1</archunit.version>
    <aws-sdk.version>2.59.7</aws-sdk.version>
    <axe.version>4.10.2</axe.version>
    <cel.version>0.15.0</cel.version>
    <checker-qual.version>3.55.1</checker-qual.version>
    <commons-collections.version>4.6.0</commons-collections.version>
    <commons-compress.version>1.28.0</commons-compress.version>
    <commons-csv.version>1.14.1</commons-csv.version>
    <embedded-postgresql.version>17.11.0</embedded-postgresql.version>
    <hadoop.version>3.4.3</hadoop.version>
    <guava.version>33.7.2-jre</guava.version>
    <hadoop-guava.version>1.5.0</hadoop-guava.version>
    <htmx.version>2.0.7</htmx.version>
    <iceberg.version>1.12.0</iceberg.version>
    <java-diff-utils.version>4.12</java-diff-utils.version>
    <parquet.version>1.17.1</parquet.version>
    <pico.version>2.1.1</pico.version>
    <picocli.version>4.7.7</picocli.version>
    <playwright.version>1.64.0</playwright.version>
    <re2j.version>1.8</re2j.version>
    <roaring.version>1.6.23</roaring.version>
    <springdoc.version>3.2.0</springdoc.version>
    <tink.version>1.24.0</tink.version>
    <woodstox.version>7.3.0</woodstox.version>
    <xz.version>1.12</xz.version>
    <zstd.version>1.5.7-17</zstd.version>

    <error-prone.version>2.42.0</error-prone.version>
    <nullaway.version>0.14.4</nullaway.version>
    <palantir-java-format.version>2.103.0</palantir-java-format.version>
    <spotless.version>3.11.0</spotless.version>
    <!-- Left out: warnings about other people's jars and about Java serialization, which nothing here uses. -->
    <lint>-Xlint:all,-processing,-classfile,-path,-serial</lint>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.lazaret</groupId>
        <artifactId>lazaret-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.lazaret</groupId>
        <artifactId>lazaret-platform</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.lazaret</groupId>
        <artifactId>lazaret-store</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.lazaret</groupId>
        <artifactId>lazaret-control</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.lazaret</groupId>
        <artifactId>lazaret-capture-service</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.lazaret</groupId>
        <artifactId>lazaret-validation-service</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.lazaret</groupId>
        <artifactId>lazaret-sink-service</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.lazaret</groupId>
        <artifactId>lazaret-replay-worker</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.lazaret</groupId>
        <artifactId>lazaret-quarantine-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.lazaret</groupId>
        <artifactId>lazaret-repair-ui</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.lazaret</groupId>
        <artifactId>lazaret-standalone</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Tests are too short for the optimizing compiler to pay back its work. -->
          <argLine>-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m -XX:+UseSerialGC -Xmn256m -Xmx2g</argLine>
          <excludedGroups>${skipped.tags}</excludedGroups>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Each machine gets the PostgreSQL programs that it can run. -->
    <profile>
      <id>linux-amd64</id>
      <activation>
        <os>
          <name>linux</name>
          <arch>amd64</arch>
        </os>
      </activation>
      <properties>
        <postgresql.platform>linux-amd64</postgresql.platform>
      </properties>
    </profile>
    <profile>
      <id>linux-arm64v8</id>
      <activation>
        <os>
          <name>linux</name>
          <arch>aarch64</arch>
        </os>
      </activation>
      <properties>
        <postgresql.platform>linux-arm64v8</postgresql.platform>
      </properties>
    </profile>
    <profile>
      <id>darwin-amd64</id>
      <activation>
        <os>
          <name>mac os x</name>
          <arch>x86_64</arch>
        </os>
      </activation>
      <properties>
        <postgresql.platform>darwin-amd64</postgresql.platform>
      </properties>
    </profile>
    <profile>
      <id>darwin-arm64v8</id>
      <activation>
        <os>
          <name>mac os x</name>
          <arch>aarch64</arch>
        </os>
      </activation>
      <properties>
        <postgresql.platform>darwin-arm64v8</postgresql.platform>
      </properties>
    </profile>

    <!-- Also runs the tests that are tagged slow. -->
    <profile>
      <id>slow</id>
      <properties>
        <skipped.tags>spark</skipped.tags>
      </properties>
    </profile>

    <!-- Also has Spark read an Iceberg target. It downloads about 300 MB. -->
    <profile>
      <id>spark</id>
      <properties>
        <skipped.tags>slow</skipped.tags>
      </properties>
    </profile>

    <!-- The oldest and the newest PostgreSQL that Lazaret supports, as every server of the tests. -->
    <profile>
      <id>postgresql-14</id>
      <properties>
        <embedded-postgresql.version>14.25.0</embedded-postgresql.version>
      </properties>
    </profile>
    <profile>
      <id>postgresql-18</id>
      <properties>
        <embedded-postgresql.version>18.7.0</embedded-postgresql.version>
      </properties>
    </profile>

    <!-- On unless -Dquick is given, as the launcher does when it only needs something to run. -->
    <profile>
      <id>checks</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <showWarnings>true</showWarnings>
              <failOnWarning>true</failOnWarning>
              <compilerArgs>
                <arg>${lint}</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>${error-prone.version}</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>${nullaway.version}</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=io.lazaret -XepOpt:NullAway:ExternalInitAnnotations=jakarta.persistence.Entity,jakarta.persistence.Embeddable,picocli.CommandLine.Command</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <version>${spotless.version}</version>
            <configuration>
              <java>
                <palantirJavaFormat>
                  <version>${palantir-java-format.version}</version>
                </palantirJavaFormat>
              </java>
            </configuration>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
