package judge;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;

import com.sun.net.httpserver.HttpServer;
import org.apache.camel.CamelContext;
import org.apache.camel.util.json.JsonObject;

/** The servers that a trial can ask for, where the application has none of its own. */
final class StandIns {
    private static final String VERTX = "org.apache.camel.component.platform.http.vertx.VertxPlatformHttpServer";

    /** Answers each request with its method and its target, and with 404 if its path ends in "missing". */
    static void startBackend(JsonObject trial) throws IOException {
        if (trial.get("backend") == null) {
            return;
        }
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), trial.getInteger("backend"));
        HttpServer server = HttpServer.create(address, 0);
        server.createContext("/", request -> {
            byte[] reply = (request.getRequestMethod() + " " + request.getRequestURI()).getBytes(StandardCharsets.UTF_8);
            request.sendResponseHeaders(request.getRequestURI().getPath().endsWith("missing") ? 404 : 200, reply.length);
            request.getResponseBody().write(reply);
            request.close();
        });
        server.start();
    }

    /** Adds the server that camel-platform-http-main would add. Few applications have its classes. */
    static void addHttpServer(JsonObject trial, CamelContext context) {
        if (trial.get("server") == null) {
            return;
        }
        try {
            Class<?> type = Class.forName(VERTX + "Configuration");
            Object configuration = type.getConstructor().newInstance();
            type.getMethod("setBindPort", int.class).invoke(configuration, trial.getInteger("server"));
            context.addService(Class.forName(VERTX).getConstructor(type).newInstance(configuration));
        } catch (Exception failure) {
            throw new IllegalStateException("The judge could not add an HTTP server", failure);
        }
    }
}
