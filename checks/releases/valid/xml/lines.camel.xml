<routes xmlns="http://camel.apache.org/schema/spring">
  <route id="lines">
    <from uri="seda:lines?concurrentConsumers=2"/>
    <idempotentConsumer idempotentRepository="seen">
      <simple>${body}</simple>
      <filter>
        <simple>${body} contains 'x'</simple>
        <stop/>
      </filter>
    </idempotentConsumer>
    <throttle><constant>10</constant></throttle>
    <loop>
      <constant>2</constant>
      <to uri="log:loop"/>
    </loop>
    <multicast parallelProcessing="true">
      <to uri="log:a"/>
      <to uri="log:b"/>
    </multicast>
    <enrich><constant>language:constant:found</constant></enrich>
    <aggregate aggregationStrategy="latest" completionSize="10">
      <correlationExpression><header>kind</header></correlationExpression>
      <marshal><csv delimiter=";"/></marshal>
      <marshal><zipFile/></marshal>
      <to uri="file:target/orders?fileExist=Append"/>
    </aggregate>
  </route>
</routes>
