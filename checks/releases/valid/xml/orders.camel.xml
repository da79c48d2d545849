<camel>
  <component-scan base-package="com.acme"/>
  <bean name="latest" type="org.apache.camel.processor.aggregate.UseLatestAggregationStrategy"/>
  <bean name="seen" type="org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository">
    <properties>
      <property key="cacheSize" value="500"/>
    </properties>
  </bean>

  <routeConfiguration id="guarded">
    <onException>
      <exception>java.io.IOException</exception>
      <redeliveryPolicy maximumRedeliveries="3" redeliveryDelay="200"/>
      <handled><constant>true</constant></handled>
      <log message="Failed: ${exception.message}"/>
    </onException>
    <onCompletion><to uri="log:done"/></onCompletion>
  </routeConfiguration>

  <rest path="/orders">
    <get path="/{id}" produces="application/json">
      <param name="id" type="path"/>
      <responseMessage code="404" message="No such order"/>
      <to uri="direct:find"/>
    </get>
    <post consumes="application/json"><to uri="direct:orders"/></post>
  </rest>

  <routeTemplate id="ticker">
    <templateParameter name="name"/>
    <templateParameter name="period" defaultValue="60000"/>
    <route>
      <from uri="timer:{{name}}?period={{period}}"/>
      <log message="Tick of {{name}}"/>
    </route>
  </routeTemplate>

  <templatedRoute routeTemplateRef="ticker" routeId="minutes">
    <parameter name="name" value="minutes"/>
  </templatedRoute>

  <route id="find">
    <from uri="direct:find"/>
    <setBody><simple>${header.id}</simple></setBody>
    <marshal><json library="Jackson" prettyPrint="true"/></marshal>
  </route>

  <route id="orders" routeConfigurationId="guarded">
    <from uri="direct:orders"/>
    <convertBodyTo type="java.lang.String"/>
    <setHeader name="kind"><xpath resultType="java.lang.String">/order/@kind</xpath></setHeader>
    <choice>
      <when>
        <simple>${header.kind} == 'bulk' &amp;&amp; ${body} != null</simple>
        <split streaming="true">
          <tokenize token=","/>
          <to uri="seda:lines"/>
        </split>
      </when>
      <otherwise><wireTap uri="log:single"/></otherwise>
    </choice>
    <doTry>
      <validate><simple>${header.kind} regex '[a-z]+'</simple></validate>
      <doCatch>
        <exception>java.lang.Exception</exception>
        <log message="Invalid" loggingLevel="WARN"/>
      </doCatch>
      <doFinally><removeHeaders pattern="Camel*"/></doFinally>
    </doTry>
  </route>
</camel>
