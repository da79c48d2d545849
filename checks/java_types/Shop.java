import com.fasterxml.jackson.databind.JsonNode;
import jakarta.xml.bind.JAXBContext;
import jakarta.xml.bind.annotation.XmlRootElement;
import java.io.*;
import java.math.BigDecimal;
import java.time.*;
import java.util.*;
import org.apache.camel.*;
import org.apache.camel.builder.*;
import org.apache.camel.component.jackson.*;
import org.apache.camel.converter.jaxb.JaxbDataFormat;
import org.apache.camel.dataformat.bindy.annotation.*;
import org.apache.camel.model.dataformat.BindyType;

/** The classes that the routes of cases.py use. The check adds those routes at the last line. */
public class Shop extends RouteBuilder {
    static final String ORDER = "{\"id\": \"a\", \"items\": [{\"sku\": \"pen\"}]}";

    public static class Item {
        public String getSku() { return "pen"; }
        public void setSku(String sku) {}
    }

    public static class Order {
        public int open = 1;
        private String id = "a";
        private List<Item> items = List.of(new Item());
        public String getId() { return id; }
        public List<Item> getItems() { return items; }
        public Boolean isRush() { return true; }
    }

    public static class Stored implements Serializable { public String getId() { return "a"; } }
    @XmlRootElement public static class Root { public String id = "a"; }
    public record Line(String id) {}
    public record Sailing(String id, LocalDate day) {}
    public static class Hidden { private String id = "a"; }
    public static class Fixed { public Fixed(String id, int n) {} public String getId() { return "a"; } }
    public class Inner { public String id; }
    public static class Stamped { public Instant at = Instant.now(); }
    public abstract static class Shape { public String id; }
    public static class Refusal extends RuntimeException { public int getCode() { return 1; } }

    @CsvRecord(separator = "|")
    public static class Piped { @DataField(pos = 1) String a; @DataField(pos = 2) String b; }

    @CsvRecord(separator = "[|]")
    public static class Escaped { @DataField(pos = 1) String a; @DataField(pos = 2) String b; }

    @CsvRecord(separator = "[|]")
    public static class FromZero { @DataField(pos = 0) String a; @DataField(pos = 1) String b; }

    @CsvRecord(separator = "[|]", skipField = true)
    public static class Skipping { @DataField(pos = 2) String a; @DataField(pos = 3) String b; }

    @CsvRecord(separator = "[|]")
    public static class Timed { @DataField(pos = 1) String a; @DataField(pos = 2) Instant b; }

    public static class Takers {
        public String order(Order order) { return order.getId(); }
        public String line(Line line) { return "" + line; }
        public String text(String text) { return text; }
        public String map(Map<String, Object> map) { return "" + map; }
        public String orders(List<Order> all) { for (Order each : all) { each.getId(); } return ""; }
        public String number(int number) { return "" + number; }
        public String day(@Header("h") LocalDate day) { return "" + day; }
        public String two(String body, String other) { return other.trim(); }
        public String flag(String body, boolean other) { return body; }
        public String lenient(String body, String other) { return other == null ? "" : other.trim(); }
        public Order make() { return new Order(); }
        public List<Order> list() { return List.of(new Order()); }
        public void touch(Exchange exchange) { exchange.getIn().setHeader("seen", true); }
    }

    public static class Twins {
        public String a(String body) { return body; }
        public String b(String body) { return body; }
    }

    public static class QuietTwins {
        public void a(String body) {}
        public void b(String body) {}
    }

    public static class Exchanges {
        public void a(Exchange exchange) {}
        public void b(Exchange exchange) {}
    }

    public static class Handled {
        @Handler public Order a(String body) { return new Order(); }
        public String b(String body) { return body; }
    }

    public static class Overloads {
        public Line run(Order body) { return new Line("a"); }
        public Order run(String body) { return new Order(); }
    }

    public static class Idle {
        public String a() { return "a"; }
        public String b() { return "b"; }
    }

    public static class Annotated {
        public Order a(@Body String body, @Header("h") String h) { return new Order(); }
        public String b(String body) { return body; }
    }

    public static class Collecting implements AggregationStrategy {
        public Exchange aggregate(Exchange old, Exchange next) {
            Item item = next.getIn().getBody(Item.class);
            if (old == null) {
                List<String> all = new ArrayList<>();
                all.add(item.getSku());
                next.getIn().setBody(all);
                return next;
            }
            old.getIn().getBody(List.class).add(item.getSku());
            return old;
        }
    }
}
