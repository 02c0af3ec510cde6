<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>cleat</groupId>
    <artifactId>cleat-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>cleat-jocl</artifactId>
  <description>JOCL's API, the package org.jocl, on Cleat's native layer.</description>

  <properties>
    <facade>${project.build.directory}/generated-sources/facade</facade>
  </properties>

  <dependencies>
    <dependency>
      <groupId>cleat</groupId>
      <artifactId>cleat</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>write-facade</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <arguments>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>${cleat.root}/java/tools/WriteJoclFacade.java</argument>
                <argument>src/main</argument>
                <argument>${facade}</argument>
              </arguments>
              <sourceRoot>${facade}</sourceRoot>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <useModulePath>false</useModulePath>
              <compileSourceRoots>
                <root>${project.build.testSourceDirectory}</root>
                <root>${cleat.root}/java/testing</root>
              </compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- CLEAT_DEVICE=gpu moves these tests to a GPU. -->
          <excludedEnvironmentVariables>CLEAT_THREADS</excludedEnvironmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- JOCL itself, to compare with. It comes after this module's classes, which hide it. -->
    <profile>
      <id>peer</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.jocl</groupId>
          <artifactId>jocl</artifactId>
          <version>2.0.6</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
