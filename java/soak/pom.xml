<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>cleat</groupId>
    <artifactId>cleat-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>cleat-soak</artifactId>

  <dependencies>
    <dependency>
      <groupId>cleat</groupId>
      <artifactId>cleat</artifactId>
    </dependency>
  </dependencies>
</project>
