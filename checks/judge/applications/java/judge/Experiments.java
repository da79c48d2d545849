package judge;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

import org.apache.camel.RoutesBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.util.json.JsonArray;
import org.apache.camel.util.json.JsonObject;
import org.apache.camel.util.json.Jsoner;

/** Runs many trials in one JVM, each on a context of its own, and records every step. */
public final class Experiments {
    public static void main(String[] arguments) throws Exception {
        List<JsonObject> records = new ArrayList<>();
        for (Object trial : (JsonArray) Jsoner.deserialize(Files.readString(Path.of(arguments[0])))) {
            records.add(run((JsonObject) trial));
        }
        Files.writeString(Path.of(arguments[1]), Jsoner.serialize(records));
        Runtime.getRuntime().halt(0);
    }

    private static JsonObject run(JsonObject trial) throws Exception {
        JsonObject record = new JsonObject();
        Recorder recorder = new Recorder(true);
        var context = new DefaultCamelContext(false);
        recorder.attach(context);
        try {
            context.build();
            context.getShutdownStrategy().setTimeout(1);
            String routes = trial.getString("routes");
            if (routes.endsWith(".yaml")) {
                PluginHelper.getRoutesLoader(context).loadRoutes(PluginHelper.getResourceLoader(context).resolveResource(routes));
            } else {
                context.addRoutes((RoutesBuilder) Class.forName(routes).getConstructor().newInstance());
            }
            context.start();
            record.put("started", true);
        } catch (Exception | LinkageError failure) {
            record.put("start_failure", Recorder.describe(failure));
        }

        if (record.containsKey("started")) {
            record.putAll(new Trial(trial, context, recorder, () -> false).run());
        }
        record.putAll(recorder.results());
        context.stop();
        return record;
    }
}
