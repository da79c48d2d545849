import java.io.BufferedReader;
import java.io.InputStreamReader;
import org.apache.camel.impl.DefaultCamelContext;

/** Prints for each URI on standard input whether Camel knows all of its options. */
public class EndpointProbe {
    public static void main(String[] arguments) throws Exception {
        var context = new DefaultCamelContext();
        for (String uri : new BufferedReader(new InputStreamReader(System.in)).lines().toList()) {
            boolean isKnown = true;
            try {
                context.getEndpoint(uri);
            } catch (Exception error) {
                isKnown = !String.valueOf(error.getMessage()).contains("Unknown parameters");
            }
            System.out.println(isKnown);
        }
    }
}
