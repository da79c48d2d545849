package peer;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import org.apache.camel.util.json.JsonObject;

/** `validate PATH...` prints findings as JSON and exits with 1 if there are any. `serve` speaks MCP on stdio. */
public final class Peer {
    private static final int FILES_WORTH_MORE_THREADS = 50;

    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("serve")) {
            Server.serve();
            return;
        }

        JsonObject report = report(new Validator(), List.of(arguments).subList(1, arguments.length));
        System.out.println(report.toJson());
        System.exit(report.getCollection("findings").isEmpty() ? 0 : 1);
    }

    static JsonObject report(Validator validator, List<String> roots) {
        List<Path> files = new ArrayList<>();
        for (String argument : roots) {
            try (Stream<Path> paths = Files.walk(Path.of(argument))) {
                paths.filter(Peer::isSource).forEach(files::add);
            } catch (IOException unreadable) {
                throw new UncheckedIOException(unreadable);
            }
        }

        Stream<Path> work = files.size() < FILES_WORTH_MORE_THREADS ? files.stream() : files.parallelStream();
        List<Validator.Result> results = work.map(file -> validate(validator, file)).toList();

        List<JsonObject> findings = results.stream().flatMap(result -> result.findings().stream()).toList();
        int endpoints = results.stream().mapToInt(Validator.Result::endpoints).sum();
        var summary = Map.of("files", files.size(), "endpoints", endpoints, "errors", findings.size());
        return new JsonObject(Map.of("findings", findings, "summary", summary));
    }

    private static boolean isSource(Path path) {
        String name = path.toString();
        return Stream.of(".yaml", ".xml", ".java", ".properties").anyMatch(name::endsWith) && !path.endsWith("pom.xml");
    }

    private static Validator.Result validate(Validator validator, Path file) {
        try {
            return validator.validate(file.toString(), Files.readString(file));
        } catch (IOException | RuntimeException | LinkageError unreadable) {
            return new Validator.Result(0, List.of(Validator.finding(file.toString(), 1, unreadable.toString())));
        }
    }
}
