<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.longbow</groupId>
    <artifactId>longbow-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>longbow-catalyst-rules</artifactId>
  <description>The plugin, its rules and its plan nodes</description>

  <dependencies>
    <dependency>
      <groupId>dev.longbow</groupId>
      <artifactId>longbow-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.longbow</groupId>
      <artifactId>longbow-datasource</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <dependencies>
          <dependency>
            <groupId>org.codehaus.plexus</groupId>
            <artifactId>plexus-compiler-eclipse</artifactId>
            <version>2.13.0</version>
          </dependency>
        </dependencies>
        <executions>
          <execution>
            <!-- The one class that javac refuses; its Javadoc says why. -->
            <id>compile-exchange</id>
            <phase>process-resources</phase>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <compilerId>eclipse</compilerId>
              <compileSourceRoots>
                <root>${project.basedir}/src/main/ecj</root>
              </compileSourceRoots>
              <proc>none</proc>
              <compilerArgs>
                <arg>-warn:-serial</arg>
              </compilerArgs>
              <useIncrementalCompilation>false</useIncrementalCompilation>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
