<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss} %level %msg%n</pattern>
    </encoder>
  </appender>
  <!-- At DEBUG, Docker's client logs every byte that it exchanges. -->
  <root level="INFO">
    <appender-ref ref="console"/>
  </root>
</configuration>
