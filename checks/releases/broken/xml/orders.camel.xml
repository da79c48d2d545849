<camel>
  <bean name="latest" type="java.util.ArrayList" scoope="a"/> <!-- error: unknown-key -->
  <rest path="/orders">
    <get path="/all"><to uri="direct:orders"/></get>
    <get path="/all"><to uri="direct:orders"/></get> <!-- error: duplicate-rest-verb -->
  </rest>
  <route>
    <from uri="direct:orders"/>
    <to uri="kafak:orders"/> <!-- error: unknown-component -->
    <to uri="kafka:orders?broker=localhost"/> <!-- error: unknown-option -->
    <to uri="file:out?fileExist=Sometimes"/> <!-- error: invalid-value -->
    <setBdy><constant>a</constant></setBdy> <!-- error: unknown-key -->
    <setBody><simple>${bdy}</simple></setBody> <!-- error: unknown-simple-function -->
    <filter><simple>${body} === 1</simple><stop/></filter> <!-- error: invalid-simple -->
    <setBody><xpath>/order[</xpath></setBody> <!-- error: invalid-xpath -->
    <marshal><jsno/></marshal> <!-- error: unknown-data-format -->
    <setHeader name="kind"/> <!-- error: missing-key -->
  </route>
</camel>
