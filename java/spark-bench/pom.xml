<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>cleat</groupId>
    <artifactId>cleat-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>cleat-spark-bench</artifactId>

  <dependencies>
    <dependency>
      <groupId>cleat</groupId>
      <artifactId>cleat-spark</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- For its rows of figures alone. -->
    <dependency>
      <groupId>cleat</groupId>
      <artifactId>cleat-bench</artifactId>
      <version>${project.version}</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark.version}</version>
    </dependency>
    <!-- The peer. -->
    <dependency>
      <groupId>com.hankcs</groupId>
      <artifactId>aho-corasick-double-array-trie</artifactId>
      <version>1.2.3</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Spark's and the peer's jars, as a class path for the scripts. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <excludeGroupIds>cleat</excludeGroupIds>
              <outputFile>${project.build.directory}/classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
