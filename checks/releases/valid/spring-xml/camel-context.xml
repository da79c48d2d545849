<beans xmlns="http://www.springframework.org/schema/beans">
  <bean id="latest" class="org.apache.camel.processor.aggregate.UseLatestAggregationStrategy"/>

  <sslContextParameters id="tls" xmlns="http://camel.apache.org/schema/spring">
    <trustManagers><keyStore resource="file:/etc/orders/trust.p12"/></trustManagers>
  </sslContextParameters>

  <camelContext id="orders" errorHandlerRef="dead" xmlns="http://camel.apache.org/schema/spring">
    <errorHandler id="dead" type="DeadLetterChannel" deadLetterUri="log:dead">
      <redeliveryPolicy maximumRedeliveries="2"/>
    </errorHandler>
    <threadPoolProfile id="small" poolSize="2" maxPoolSize="4"/>
    <endpoint id="archive" uri="file:target/orders?fileExist=Append"/>
    <dataFormats><json id="pretty" library="Jackson" prettyPrint="true"/></dataFormats>
    <restConfiguration component="servlet" bindingMode="json"/>
    <onException>
      <exception>java.io.IOException</exception>
      <handled><constant>true</constant></handled>
      <to uri="log:failed"/>
    </onException>
    <rest path="/orders">
      <post><to uri="direct:orders"/></post>
    </rest>
    <route id="orders">
      <from uri="direct:orders"/>
      <aggregate aggregationStrategy="latest" completionSize="10">
        <correlationExpression><header>kind</header></correlationExpression>
        <marshal><custom ref="pretty"/></marshal>
        <to uri="ref:archive"/>
      </aggregate>
    </route>
  </camelContext>
</beans>
