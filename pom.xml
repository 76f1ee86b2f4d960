<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.wadi</groupId>
  <artifactId>wadi</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <name>Wadi</name>
  <description>A multi-tenant CloudEvents gateway: Apache Camel in front of NATS JetStream</description>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <camel.version>4.22.3</camel.version>
    <!-- Camel's HTTP server is built on Vert.x 4. -->
    <vertx.version>4.5.36</vertx.version>
    <kafka.version>4.4.0</kafka.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency><groupId>io.netty</groupId><artifactId>netty-bom</artifactId><version>4.2.21.Final</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>com.fasterxml.jackson</groupId><artifactId>jackson-bom</artifactId><version>2.23.1</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>io.vertx</groupId><artifactId>vertx-dependencies</artifactId><version>${vertx.version}</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>io.opentelemetry</groupId><artifactId>opentelemetry-bom</artifactId><version>1.69.1</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.junit</groupId><artifactId>junit-bom</artifactId><version>6.1.3</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.apache.camel</groupId><artifactId>camel-bom</artifactId><version>${camel.version}</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>io.micrometer</groupId><artifactId>micrometer-bom</artifactId><version>1.18.1</version><type>pom</type><scope>import</scope></dependency>

      <!-- The newest releases of these four that resolve. Drop each line once it resolves at camel.version. -->
      <dependency><groupId>org.apache.camel</groupId><artifactId>camel-cloudevents</artifactId><version>4.17.0</version></dependency>
      <dependency><groupId>org.apache.camel</groupId><artifactId>camel-json-validator</artifactId><version>4.17.0</version></dependency>
      <dependency><groupId>org.apache.camel</groupId><artifactId>camel-jsonpath</artifactId><version>4.18.0</version></dependency>
      <dependency><groupId>org.apache.camel</groupId><artifactId>camel-micrometer</artifactId><version>4.18.1</version></dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <!-- The event model and the log. -->
    <dependency><groupId>org.jspecify</groupId><artifactId>jspecify</artifactId><version>1.0.1</version></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-api</artifactId><version>2.0.20</version></dependency>
    <dependency><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-databind</artifactId></dependency>
    <dependency>
      <groupId>io.nats</groupId><artifactId>jnats</artifactId><version>2.27.0</version>
      <exclusions><exclusion><groupId>org.bouncycastle</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
    <!-- jnats signs with it. The release that jnats names does not resolve. -->
    <dependency><groupId>org.bouncycastle</groupId><artifactId>bcprov-lts8on</artifactId><version>2.73.14</version><scope>runtime</scope></dependency>

    <!-- The Java client. -->
    <dependency><groupId>io.cloudevents</groupId><artifactId>cloudevents-core</artifactId><version>5.1.0</version></dependency>
    <dependency><groupId>io.opentelemetry</groupId><artifactId>opentelemetry-api</artifactId></dependency>

    <!-- The gateway. Optional, so that a program that depends on this jar does not inherit a server. -->
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-main</artifactId><optional>true</optional></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-core</artifactId><optional>true</optional></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-yaml-dsl</artifactId><optional>true</optional></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-platform-http-vertx</artifactId><optional>true</optional></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-cloudevents</artifactId><optional>true</optional></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-jackson</artifactId><optional>true</optional></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-jsonpath</artifactId><optional>true</optional></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-micrometer</artifactId><optional>true</optional></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-health</artifactId><optional>true</optional></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-http</artifactId><optional>true</optional></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-json-validator</artifactId><optional>true</optional></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-nats</artifactId><optional>true</optional></dependency>
    <dependency><groupId>com.fasterxml.jackson.dataformat</groupId><artifactId>jackson-dataformat-yaml</artifactId><optional>true</optional></dependency>
    <dependency><groupId>io.micrometer</groupId><artifactId>micrometer-registry-prometheus</artifactId><optional>true</optional></dependency>
    <dependency><groupId>io.vertx</groupId><artifactId>vertx-redis-client</artifactId><optional>true</optional></dependency>
    <dependency><groupId>org.apache.kafka</groupId><artifactId>kafka-clients</artifactId><version>${kafka.version}</version><optional>true</optional></dependency>
    <dependency><groupId>io.cloudevents</groupId><artifactId>cloudevents-sql</artifactId><version>4.0.1</version><optional>true</optional></dependency>
    <dependency><groupId>com.nimbusds</groupId><artifactId>nimbus-jose-jwt</artifactId><version>10.11.2</version><optional>true</optional></dependency>
    <dependency><groupId>com.github.ben-manes.caffeine</groupId><artifactId>caffeine</artifactId><version>3.3.1</version><optional>true</optional></dependency>
    <dependency><groupId>io.opentelemetry</groupId><artifactId>opentelemetry-sdk</artifactId><optional>true</optional></dependency>
    <dependency>
      <groupId>io.opentelemetry</groupId><artifactId>opentelemetry-exporter-otlp</artifactId><optional>true</optional>
      <exclusions><exclusion><groupId>io.opentelemetry</groupId><artifactId>opentelemetry-exporter-sender-okhttp</artifactId></exclusion></exclusions>
    </dependency>
    <dependency><groupId>io.opentelemetry</groupId><artifactId>opentelemetry-exporter-sender-jdk</artifactId><scope>runtime</scope><optional>true</optional></dependency>
    <dependency><groupId>info.picocli</groupId><artifactId>picocli</artifactId><version>4.7.7</version><optional>true</optional></dependency>
    <dependency><groupId>ch.qos.logback</groupId><artifactId>logback-classic</artifactId><version>1.6.10</version><optional>true</optional></dependency>

    <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><scope>test</scope></dependency>
    <dependency><groupId>org.apache.camel</groupId><artifactId>camel-test-junit6</artifactId><scope>test</scope></dependency>
    <dependency><groupId>org.assertj</groupId><artifactId>assertj-core</artifactId><version>3.27.7</version><scope>test</scope></dependency>
    <dependency><groupId>org.awaitility</groupId><artifactId>awaitility</artifactId><version>4.4.1</version><scope>test</scope></dependency>
    <dependency><groupId>com.microsoft.signalr</groupId><artifactId>signalr</artifactId><version>9.0.3</version><scope>test</scope></dependency>
    <dependency><groupId>io.opentelemetry.proto</groupId><artifactId>opentelemetry-proto</artifactId><version>1.11.0-alpha</version><scope>test</scope></dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId><version>${kafka.version}</version><scope>test</scope>
      <exclusions>
        <exclusion><groupId>io.netty</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>commons-logging</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency><groupId>com.tngtech.archunit</groupId><artifactId>archunit</artifactId><version>1.5.1</version><scope>test</scope></dependency>
  </dependencies>

  <build>
    <finalName>wadi</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <version>3.8.0</version>
        <executions>
          <execution>
            <goals><goal>enforce</goal></goals>
            <configuration>
              <rules>
                <requireJavaVersion><version>${maven.compiler.release}</version></requireJavaVersion>
                <requireMavenVersion><version>3.10</version></requireMavenVersion>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin><artifactId>maven-resources-plugin</artifactId><version>3.5.0</version></plugin>
      <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.16.0</version></plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
        <configuration>
          <archive><manifest><addDefaultImplementationEntries>true</addDefaultImplementationEntries></manifest></archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.7.0</version>
        <configuration>
          <!-- Most tests wait for a server, so two at a time halve the run. -->
          <forkCount>2</forkCount>
          <argLine>-Dfork=${surefire.forkNumber} -Xmx1g -XX:+UseSerialGC -XX:TieredStopAtLevel=1</argLine>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
          <systemPropertyVariables>
            <logback.configurationFile>dev/wadi/logback.xml</logback.configurationFile>
            <junit.jupiter.execution.timeout.default>3m</junit.jupiter.execution.timeout.default>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
        <executions>
          <!-- A component that Wadi does not ship, for the test of lib/. -->
          <execution>
            <id>test-lib</id>
            <phase>process-test-classes</phase>
            <goals><goal>copy</goal></goals>
            <configuration>
              <skip>${maven.test.skip}</skip>
              <artifactItems>
                <artifactItem><groupId>org.apache.camel</groupId><artifactId>camel-jmx</artifactId><version>${camel.version}</version></artifactItem>
              </artifactItems>
              <stripVersion>true</stripVersion>
              <outputDirectory>${project.build.directory}/test-lib</outputDirectory>
            </configuration>
          </execution>
          <execution>
            <phase>package</phase>
            <goals><goal>build-classpath</goal></goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.12.0</version>
        <configuration>
          <java>
            <palantirJavaFormat><version>2.103.0</version></palantirJavaFormat>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Error Prone on all code and NullAway on the source; any warning fails the build. -->
    <profile>
      <id>lint</id>
      <properties>
        <lint.strict>true</lint.strict>
        <errorprone>-Xplugin:ErrorProne -Xep:MissingSummary:OFF -XepOpt:NullAway:AnnotatedPackages=dev.wadi</errorprone>
      </properties>
      <build>
        <directory>${project.basedir}/target/lint</directory>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <failOnWarning>${lint.strict}</failOnWarning>
              <showWarnings>true</showWarnings>
              <compilerArgs>
                <arg>-Xlint:rawtypes,unchecked,deprecation</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>${errorprone} -Xep:NullAway:ERROR</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path><groupId>com.google.errorprone</groupId><artifactId>error_prone_core</artifactId><version>2.53.0</version></path>
                <path><groupId>com.uber.nullaway</groupId><artifactId>nullaway</artifactId><version>0.14.4</version></path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.self="override">
                    <arg>-Xlint:rawtypes,unchecked,deprecation</arg>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>${errorprone} -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
