<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <!-- The drills cause trouble on purpose, and count it. The demo reports its own failures. -->
  <root level="${demo.log:-OFF}">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
