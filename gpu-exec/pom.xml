<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.longbow</groupId>
    <artifactId>longbow-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>longbow-gpu-exec</artifactId>
  <description>Backend on cuDF</description>

  <dependencies>
    <dependency>
      <groupId>dev.longbow</groupId>
      <artifactId>longbow-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>ai.rapids</groupId>
      <artifactId>cudf</artifactId>
      <version>${cudf.version}</version>
      <classifier>cuda13</classifier>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
