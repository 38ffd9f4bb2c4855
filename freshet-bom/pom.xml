<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: importing this must not pin the versions of anything but Freshet. -->
  <groupId>dev.freshet</groupId>
  <artifactId>freshet-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>Keeps the versions of Freshet's modules in step.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.freshet</groupId>
        <artifactId>freshet-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.freshet</groupId>
        <artifactId>freshet-redis</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.freshet</groupId>
        <artifactId>freshet-jdbc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.freshet</groupId>
        <artifactId>freshet-micrometer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.freshet</groupId>
        <artifactId>freshet-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.freshet</groupId>
        <artifactId>freshet-cdc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.freshet</groupId>
        <artifactId>freshet-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <!-- Named here so that "mvn spotless:check" can run over the whole build. -->
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
  </build>
</project>
