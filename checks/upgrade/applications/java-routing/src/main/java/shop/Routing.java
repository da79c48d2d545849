package shop;

import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.engine.DefaultPackageScanClassResolver;
import org.apache.camel.model.dataformat.CsvDataFormat;

public class Routing extends RouteBuilder {
    @Override
    public void configure() {
        getContext().getRegistry().bind("scanner", new DefaultPackageScanClassResolver());
        CsvDataFormat csv = new CsvDataFormat();
        csv.setFormatName("EXCEL");

        from("direct:in")
            .unmarshal(csv)
            .setHeader("size", simple("${body[0][0]}", Integer.class))
            .setBody(simple("${body[0][1]}"))
            .choice()
                .when(header("size").isGreaterThan(1))
                    .choice()
                        .when(header("size").isGreaterThan(5))
                            .setBody(simple("big ${body}"))
                        .otherwise()
                            .setBody(simple("medium ${body}"))
                    .endChoice()
                .otherwise()
                    .setBody(simple("low ${body}"))
            .end();
    }
}
