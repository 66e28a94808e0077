<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lazaret</groupId>
    <artifactId>lazaret</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lazaret-validation-service</artifactId>
  <description>Runs the rule chain and routes each record</description>

  <dependencies>
    <dependency>
      <groupId>io.lazaret</groupId>
      <artifactId>lazaret-store</artifactId>
    </dependency>
  </dependencies>
</project>
