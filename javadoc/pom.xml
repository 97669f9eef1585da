<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.microvm</groupId>
    <artifactId>microvm-sdk-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>microvm-sdk-javadoc</artifactId>
  <name>microVM SDK: API site</name>
  <description>Builds one Javadoc site for the four libraries, and checks their public API and the docs' code.</description>

  <properties>
    <module.name>dev.microvm.sdk.javadoc</module.name>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.microvm</groupId>
      <artifactId>microvm-sdk-testing</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.immutables</groupId>
      <artifactId>annotate</artifactId>
      <version>${immutables.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <executions>
          <execution>
            <id>site</id>
            <phase>package</phase>
            <goals>
              <goal>javadoc-no-fork</goal>
            </goals>
            <configuration>
              <doctitle>microVM SDK ${project.version}</doctitle>
              <windowtitle>microVM SDK ${project.version}</windowtitle>
              <outputDirectory>${project.build.directory}</outputDirectory>
              <sourcepath>
                ../sdk-model/src/main/java;
                ../sdk-model/target/generated-sources/schemas;
                ../sdk-model/target/generated-sources/annotations;
                ../sdk-client/src/main/java;
                ../sdk-client/target/generated-sources/annotations;
                ../sdk-flintlock/src/main/java;
                ../sdk-flintlock/target/generated-sources/annotations;
                ../sdk-testing/src/main/java;
                ../sdk-testing/target/generated-sources/annotations
              </sourcepath>
              <groups>
                <group>
                  <title>Models and validation (microvm-sdk-model)</title>
                  <packages>dev.microvm.sdk.model*</packages>
                </group>
                <group>
                  <title>Kubernetes (microvm-sdk-client)</title>
                  <packages>dev.microvm.sdk.client*</packages>
                </group>
                <group>
                  <title>flintlock (microvm-sdk-flintlock)</title>
                  <packages>dev.microvm.sdk.flintlock*</packages>
                </group>
                <group>
                  <title>Fakes (microvm-sdk-testing)</title>
                  <packages>dev.microvm.sdk.testing*</packages>
                </group>
              </groups>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
