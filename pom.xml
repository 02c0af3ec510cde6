<?xml version="1.0" encoding="UTF-8"?>
<!-- Lets `mvn install` work from here. The build is in java/. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>cleat</groupId>
  <artifactId>cleat-checkout</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <modules>
    <module>java</module>
  </modules>
</project>
