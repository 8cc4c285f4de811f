<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.longbow</groupId>
    <artifactId>longbow-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>longbow-cpu-exec</artifactId>
  <description>Backend as vectorised Java</description>

  <dependencies>
    <dependency>
      <groupId>dev.longbow</groupId>
      <artifactId>longbow-core</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
