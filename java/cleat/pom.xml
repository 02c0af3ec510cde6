<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>cleat</groupId>
    <artifactId>cleat-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>cleat</artifactId>
  <description>Fast primitives on a GPU, or on the CPU's vector units when there is none.</description>

  <build>
    <resources>
      <resource>
        <directory>${cleat.natives}</directory>
        <targetPath>cleat/native</targetPath>
      </resource>
      <resource>
        <directory>${cleat.root}/packaging</directory>
        <includes>
          <include>NOTICE</include>
        </includes>
        <targetPath>META-INF</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>configure-natives</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <skip>${cleat.skipNatives}</skip>
              <executable>cmake</executable>
              <commandlineArgs>-S "${cleat.root}" -B "${cleat.build}" -DCLEAT_BUILD_JNI=ON</commandlineArgs>
            </configuration>
          </execution>
          <execution>
            <id>build-natives</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <skip>${cleat.skipNatives}</skip>
              <executable>cmake</executable>
              <commandlineArgs>--build "${cleat.build}" --target cleat_natives</commandlineArgs>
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
              <compileSourceRoots>
                <root>${project.build.testSourceDirectory}</root>
                <root>${cleat.root}/java/testing</root>
              </compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Most of a cold run is PoCL's compiler, on one thread. In this order the longest starts early. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <forkCount>2</forkCount>
          <runOrder>alphabetical</runOrder>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
