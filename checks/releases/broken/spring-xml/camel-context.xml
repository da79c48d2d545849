<beans xmlns="http://www.springframework.org/schema/beans">
  <camelContext xmlns="http://camel.apache.org/schema/spring" trcae="true"> <!-- error: unknown-key -->
    <route>
      <from uri="timer:tick?perod=5"/> <!-- error: unknown-option -->
      <setBody><smple>a</smple></setBody> <!-- error: unknown-language -->
      <to uri="kafak:orders"/> <!-- error: unknown-component -->
    </route>
  </camelContext>
</beans>
