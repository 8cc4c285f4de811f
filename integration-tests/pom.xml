<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.longbow</groupId>
    <artifactId>longbow-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>longbow-integration-tests</artifactId>
  <description>Tests of the built jar</description>

  <dependencies>
    <dependency>
      <groupId>dev.longbow</groupId>
      <artifactId>longbow</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
