<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.longbow</groupId>
    <artifactId>longbow-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>longbow-examples</artifactId>
  <description>Jobs that use Longbow as a user would</description>

  <build>
    <finalName>longbow-examples</finalName>
  </build>
</project>
