package peer;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.transport.StdioServerTransportProvider;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import org.apache.camel.util.json.JsonObject;

/** Three of kit's tools, on the MCP Java SDK. */
final class Server {
    private static final int OPTIONS_PER_PAGE = 20;
    private static final Map<String, String> TEXT = Map.of("type", "string");

    private final Validator validator = new Validator();

    static void serve() throws InterruptedException {
        Server server = new Server();
        Tool validate = tool("camel_validate_route", Map.of("uri", TEXT, "route", TEXT));
        Tool project = tool("camel_validate_project", Map.of());
        Tool document = tool("camel_catalog_component_doc", Map.of("component", TEXT));

        McpServer.sync(new StdioServerTransportProvider(McpJsonDefaults.getMapper(), exitingAtEnd(), System.out))
                .serverInfo("peer", "1")
                .immediateExecution(true)
                .toolCall(validate, (exchange, request) -> result(server.validateRoute(request.arguments())))
                .toolCall(project, (exchange, request) -> result(Peer.report(server.validator, List.of("."))))
                .toolCall(document, (exchange, request) -> result(server.componentDoc(request.arguments())))
                .build();
        Thread.currentThread().join();
    }

    private Map<String, Object> validateRoute(Map<String, Object> arguments) {
        List<Object> findings = new ArrayList<>();
        if (arguments.get("uri") instanceof String uri) {
            validator.endpointError(uri, null).ifPresent(error -> findings.add(Validator.finding("uri", 1, error)));
        }
        if (arguments.get("route") instanceof String route) {
            String dsl = route.strip().startsWith("<") ? "xml" : route.contains("RouteBuilder") ? "java" : "yaml";
            findings.addAll(validator.validate("route." + dsl, route).findings());
        }
        return Map.of("valid", findings.isEmpty(), "findings", findings);
    }

    /** One page of options, since kit's answers are held to 16 KB and a longer one would cost the peer time. */
    private Map<String, Object> componentDoc(Map<String, Object> arguments) {
        var model = validator.catalog.componentModel(String.valueOf(arguments.get("component")));
        if (model == null) {
            return Map.of("found", false);
        }

        var options = model.getEndpointOptions().stream()
                .limit(OPTIONS_PER_PAGE)
                .map(option -> Map.of(
                        "name", option.getName(), "type", option.getType(),
                        "required", option.isRequired(), "description", option.getDescription()))
                .toList();
        return Map.of("name", model.getScheme(), "title", model.getTitle(), "syntax", model.getSyntax(),
                "description", model.getDescription(), "options", options);
    }

    private static Tool tool(String name, Map<String, Object> properties) {
        return Tool.builder(name, Map.of("type", "object", "properties", properties)).build();
    }

    private static CallToolResult result(Map<String, Object> content) {
        return CallToolResult.builder().structuredContent(content).addTextContent(new JsonObject(content).toJson()).build();
    }

    /** A server ends with its client. */
    private static InputStream exitingAtEnd() {
        return new FilterInputStream(System.in) {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                int count = super.read(buffer, offset, length);
                if (count < 0) {
                    System.exit(0);
                }
                return count;
            }
        };
    }
}
