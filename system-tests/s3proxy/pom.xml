<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No module of the build: a test resolves it by itself, so that none of it meets Lazaret's class path. -->
  <groupId>io.lazaret</groupId>
  <artifactId>lazaret-test-s3</artifactId>
  <version>1</version>
  <description>An S3 server for the archive's test</description>

  <dependencies>
    <dependency>
      <groupId>org.gaul</groupId>
      <artifactId>s3proxy</artifactId>
      <version>4.1.0</version>
    </dependency>
    <!-- S3Proxy's own choice is older than its Jackson needs. -->
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-annotations</artifactId>
      <version>2.22</version>
    </dependency>
  </dependencies>
</project>
