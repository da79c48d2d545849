package judge;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.StreamCache;
import org.apache.camel.spi.BrowsableEndpoint;

/** Collects what comes out of an application: replies, the messages of an endpoint, or a folder's files. */
final class Observer {
    /** A body as text, and the same with its HTTP status or its file's name. */
    record Output(String text, String labelled) { }

    private final CamelContext context;
    private final String place;
    private final List<Supplier<Output>> outputs = new ArrayList<>();

    Observer(CamelContext context, String place) {
        this.context = context;
        this.place = withoutOptions(place);
    }

    boolean wantsReplies() {
        return place.equals("reply");
    }

    synchronized void addReply(String text, String labelled) {
        if (wantsReplies()) {
            outputs.add(() -> new Output(text, labelled));
        }
    }

    /** Reads new messages at once, because a consumer may soon move the file that is their body. */
    synchronized void collect() {
        for (var endpoint : context.getEndpoints()) {
            if (!isFolder() && endpoint instanceof BrowsableEndpoint browsable
                    && withoutOptions(endpoint.getEndpointUri()).equals(place)) {
                browsable.getExchanges().stream().skip(outputs.size()).toList().forEach(this::add);
                return;
            }
        }
    }

    synchronized List<Output> outputs() {
        collect();
        return isFolder() ? files() : outputs.stream().map(Supplier::get).toList();
    }

    static String text(Exchange exchange) {
        Object body = exchange.getMessage().getBody();
        try {
            rewind(body);
            String text = exchange.getContext().getTypeConverter().tryConvertTo(String.class, exchange, body);
            rewind(body);
            return text != null ? text : body == null ? "" : body.toString();
        } catch (RuntimeException failure) {
            return String.valueOf(body);
        }
    }

    private void add(Exchange exchange) {
        Supplier<Output> once = new Supplier<>() {
            private String text;

            @Override
            public Output get() {
                text = text == null ? text(exchange) : text;
                return new Output(text, text);
            }
        };
        // A stream that can be read only once is left for the steps that follow.
        Object body = exchange.getMessage().getBody();
        if (body instanceof StreamCache || !(body instanceof InputStream || body instanceof Reader)) {
            once.get();
        }
        outputs.add(once);
    }

    private boolean isFolder() {
        return place.startsWith("file:");
    }

    private List<Output> files() {
        Path folder = Path.of(place.substring("file:".length()));
        List<Output> files = new ArrayList<>();
        try (var paths = Files.walk(folder)) {
            for (Path file : paths.filter(Files::isRegularFile).sorted().toList()) {
                String name = folder.relativize(file).toString();
                if (!name.startsWith(".") && !name.endsWith(".camelLock")) {
                    String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
                    files.add(new Output(text, name + "=" + text));
                }
            }
        } catch (IOException | UncheckedIOException notYetWritten) {
            return List.of();
        }
        return files;
    }

    private static void rewind(Object body) {
        if (body instanceof StreamCache cache) {
            cache.reset();
        }
    }

    private static String withoutOptions(String uri) {
        return uri.replaceFirst("\\?.*", "").replaceFirst("://", ":");
    }
}
