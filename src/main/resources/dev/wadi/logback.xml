<configuration>
  <statusListener class="ch.qos.logback.core.status.NopStatusListener"/>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <filter class="dev.wadi.admin.QuietRejections"/>
    <target>System.err</target>
    <encoder>
      <!-- Control characters are replaced and stack traces indented, so that no caller's text can forge a line. -->
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %logger{0}: %replace(%msg){'\p{Cntrl}', ' '}%n%replace(%ex){'(?m)^(?=.)', '    '}%nopex</pattern>
    </encoder>
  </appender>
  <logger name="dev.wadi" level="${WADI_LOGGING_LEVEL:-INFO}"/>
  <logger name="org.apache.camel.main" level="WARN"/>
  <logger name="org.apache.camel.impl" level="WARN"/>
  <!-- Its warnings come many times a second during an outage, which Wadi reports once. -->
  <logger name="org.apache.kafka" level="ERROR"/>
  <root level="INFO">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
