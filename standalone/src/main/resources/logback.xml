<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <conversionRule conversionWord="failure" class="io.lazaret.standalone.run.LoggedFailure"/>

  <conversionRule conversionWord="safe" class="io.lazaret.standalone.run.LoggedText"/>

  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <charset>UTF-8</charset>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSX,UTC} %-5level %logger{0}: %safe(%msg%failure){}%nopex%n</pattern>
    </encoder>
  </appender>

  <logger name="io.lazaret" level="INFO"/>

  <!-- Clients retry by themselves, and Lazaret reports what keeps failing in its own words. -->
  <logger name="org.apache.kafka" level="ERROR"/>
  <logger name="kafka" level="ERROR"/>
  <logger name="state.change.logger" level="ERROR"/>
  <logger name="com.zaxxer.hikari" level="ERROR"/>
  <logger name="org.springdoc" level="ERROR"/>
  <logger name="org.apache.iceberg" level="ERROR"/>

  <!-- These quote values. -->
  <logger name="io.debezium" level="OFF"/>
  <logger name="org.hibernate.orm.jdbc.error" level="OFF"/>

  <!-- The lazaret command explains a failed start. -->
  <logger name="org.springframework.boot.SpringApplication" level="OFF"/>
  <logger name="org.springframework.boot.diagnostics" level="OFF"/>
  <logger name="org.springframework.boot.web.server.servlet.context" level="ERROR"/>

  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
