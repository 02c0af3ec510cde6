<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>cleat</groupId>
  <artifactId>cleat-parent</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <licenses>
    <license>
      <name>Apache-2.0</name>
    </license>
  </licenses>

  <modules>
    <module>cleat</module>
    <module>jocl</module>
    <module>bench</module>
    <module>demo</module>
    <module>soak</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
    <maven.compiler.release>17</maven.compiler.release>
    <!-- As a module sees it. -->
    <cleat.root>${project.basedir}/../..</cleat.root>
    <!-- CMake's build folder. -->
    <cleat.build>${cleat.root}/build</cleat.build>
    <cleat.natives>${cleat.build}/natives</cleat.natives>
    <cleat.skipNatives>false</cleat.skipNatives>
    <cleat.generated>${project.build.directory}/generated-sources/templates</cleat.generated>
    <!-- The oldest line that cleat-spark.jar runs on. -->
    <spark.version>4.0.5</spark.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>cleat</groupId>
        <artifactId>cleat</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>${project.artifactId}</finalName>
    <plugins>
      <!-- The sources of no module, and Spark's, since from here they take no download of it. -->
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <inherited>false</inherited>
        <configuration>
          <baseDir>${project.basedir}/..</baseDir>
          <java>
            <includes>
              <include>java/tools/*.java</include>
              <include>java/testing/**/*.java</include>
              <include>java/spark*/src/**/*.java</include>
              <include>examples/*/*.java</include>
              <include>tests/consumers/**/*.java</include>
            </includes>
          </java>
        </configuration>
      </plugin>
    </plugins>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.1</version>
          <configuration>
            <compilerArgs>
              <!-- The default way to join strings costs a JVM some 20 ms on first use. -->
              <arg>-XDstringConcat=inline</arg>
            </compilerArgs>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.4</version>
          <configuration>
            <useModulePath>false</useModulePath>
            <!-- JniWarnings reads the log, and fails the run on a warning. -->
            <argLine>
              -Xmx1g -Xcheck:jni --enable-native-access=ALL-UNNAMED -XX:+UnlockDiagnosticVMOptions
              -XX:-DisplayVMOutput -XX:+LogVMOutput -XX:LogFile=target/vm-%p.log
            </argLine>
            <environmentVariables>
              <!-- Off: PoCL has a cache of its own, and to fill ours it compiles every kernel a second time. -->
              <CLEAT_CACHE_DIR>/dev/null/none</CLEAT_CACHE_DIR>
            </environmentVariables>
            <excludedEnvironmentVariables>CLEAT_DEVICE,CLEAT_THREADS</excludedEnvironmentVariables>
            <systemPropertyVariables>
              <cleat.version>${project.version}</cleat.version>
              <!-- None: every property has its seed. -->
              <jqwik.database />
            </systemPropertyVariables>
          </configuration>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <version>3.6.4</version>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.5.0</version>
          <configuration>
            <java>
              <includes>
                <include>src/**/*.java</include>
              </includes>
              <googleJavaFormat>
                <version>1.28.0</version>
              </googleJavaFormat>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- Any module that has templates; tools/ExpandTemplates.java describes them. -->
    <profile>
      <id>templates</id>
      <activation>
        <file>
          <exists>src/main/templates</exists>
        </file>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>expand-templates</id>
                <phase>generate-sources</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <arguments>
                    <argument>-XX:TieredStopAtLevel=1</argument>
                    <argument>${cleat.root}/java/tools/ExpandTemplates.java</argument>
                    <argument>src/main/templates</argument>
                    <argument>${cleat.generated}</argument>
                  </arguments>
                  <sourceRoot>${cleat.generated}</sourceRoot>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- The modules that users depend on. `install` and `verify` add their sources and Javadoc; `package` does not. -->
    <profile>
      <id>published</id>
      <activation>
        <file>
          <exists>src/main/java/module-info.java</exists>
        </file>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.3.1</version>
            <executions>
              <execution>
                <phase>verify</phase>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
                <configuration>
                  <excludeResources>true</excludeResources>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.11.2</version>
            <executions>
              <execution>
                <phase>verify</phase>
                <goals>
                  <goal>jar</goal>
                </goals>
                <configuration>
                  <doclint>all,-missing</doclint>
                  <quiet>true</quiet>
                  <detectOfflineLinks>false</detectOfflineLinks>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- For ./dev package, which has built every platform's natives. -->
    <profile>
      <id>dist</id>
      <properties>
        <cleat.skipNatives>true</cleat.skipNatives>
        <cleat.natives>${cleat.build}/cross/natives</cleat.natives>
      </properties>
      <build>
        <directory>${project.basedir}/target/dist</directory>
      </build>
    </profile>

    <!-- Unless tests are skipped, so that a plain build downloads none of this. -->
    <profile>
      <id>tests</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.junit.jupiter</groupId>
          <artifactId>junit-jupiter</artifactId>
          <version>5.14.5</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.junit.platform</groupId>
          <artifactId>junit-platform-launcher</artifactId>
          <version>1.14.5</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.assertj</groupId>
          <artifactId>assertj-core</artifactId>
          <version>3.27.7</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>net.jqwik</groupId>
          <artifactId>jqwik</artifactId>
          <version>1.9.3</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>

    <profile>
      <id>foreign</id>
      <activation>
        <jdk>[22,)</jdk>
      </activation>
      <modules>
        <module>foreign</module>
      </modules>
    </profile>

    <profile>
      <id>spark</id>
      <modules>
        <module>spark</module>
        <module>spark-bench</module>
      </modules>
    </profile>

    <!-- -Dcleat.secondJdk=FOLDER runs the tests on that JDK too. -->
    <profile>
      <id>second-jdk</id>
      <activation>
        <property>
          <name>cleat.secondJdk</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>second-jdk</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <jvm>${cleat.secondJdk}/bin/java</jvm>
                  <reportNameSuffix>second-jdk</reportNameSuffix>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <profile>
      <id>lint</id>
      <properties>
        <cleat.skipNatives>true</cleat.skipNatives>
      </properties>
      <build>
        <!-- Classes that a plain build left would count as checked. -->
        <directory>${project.basedir}/target/lint</directory>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <failOnWarning>true</failOnWarning>
              <compilerArgs combine.children="append">
                <arg>-Xlint:all,-exports,-missing-explicit-ctor,-processing,-try</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>-Xplugin:ErrorProne -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=cleat -XepExcludedPaths:.*/jmh_generated/.*</arg>
              </compilerArgs>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.13.2</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
