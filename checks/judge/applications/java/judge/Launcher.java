package judge;

import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

import org.apache.camel.CamelContext;
import org.apache.camel.spi.CamelContextTracker;
import org.apache.camel.util.json.JsonObject;
import org.apache.camel.util.json.Jsoner;

/**
 * Runs an application's own main method, sends it a trial from another thread, and writes what
 * happened. The arguments are the trial's file, the file to write and the main class.
 */
public final class Launcher {
    private static final List<String> STARTING =
            List.of("org.springframework.boot.SpringApplication.run", "io.quarkus.runtime.Application.start");

    private final Thread mainThread = Thread.currentThread();
    private final List<CamelContext> contexts = new CopyOnWriteArrayList<>();
    private final Recorder recorder = new Recorder(Boolean.getBoolean("judge.steps"));
    private volatile Throwable thrownByMain;
    private volatile boolean exiting;

    public static void main(String[] arguments) throws Throwable {
        var trial = (JsonObject) Jsoner.deserialize(Files.readString(Path.of(arguments[0])));
        var launcher = new Launcher();
        launcher.watch(trial, Path.of(arguments[1]));
        try {
            var main = Class.forName(arguments[2], false, Launcher.class.getClassLoader())
                    .getMethod("main", String[].class);
            main.setAccessible(true);
            MethodHandles.lookup().unreflect(main).asFixedArity().invoke(new String[0]);
        } catch (Throwable failure) {
            launcher.thrownByMain = failure;
            throw failure;
        }
    }

    private void watch(JsonObject trial, Path output) throws Exception {
        StandIns.startBackend(trial);
        new CamelContextTracker() {
            @Override
            public void contextCreated(CamelContext context) {
                contexts.add(context);
                recorder.attach(context);
                StandIns.addHttpServer(trial, context);
            }
        }.open();

        Thread judge = new Thread(() -> {
            try {
                Files.writeString(output, judge(trial).toJson());
            } catch (Throwable failure) {
                failure.printStackTrace();
            }
            Runtime.getRuntime().halt(0);
        }, "judge");
        judge.start();

        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            exiting = true;
            try {
                judge.join();
            } catch (InterruptedException ignored) {
                // The JVM ends either way.
            }
        }));
    }

    private JsonObject judge(JsonObject trial) throws Exception {
        JsonObject record = new JsonObject();
        CamelContext context = awaitStart();
        if (context != null) {
            record.putAll(new Trial(trial, context, recorder, () -> exiting).run());
        }

        Throwable failure = thrownByMain != null ? thrownByMain : recorder.startFailure;
        if (failure != null) {
            // The main thread prints the exception as it ends.
            mainThread.join(1000);
            record.put("start_failure", Recorder.describe(failure));
        }
        record.put("started", context != null && failure == null);
        record.putAll(recorder.results());
        return record;
    }

    /** Returns the context once the whole application has started, or null if it never does. */
    private CamelContext awaitStart() throws InterruptedException {
        int pollsSinceCamel = 0;
        int pollsSinceMain = 0;
        while (thrownByMain == null && pollsSinceMain < 100) {
            CamelContext started = contexts.stream().filter(recorder::hasStarted).findFirst().orElse(null);
            boolean starting = isRuntimeStarting();
            if (exiting) {
                return starting || recorder.startFailure != null ? null : started;
            }
            // A runner of Spring Boot may block for ever, and so never let the start end.
            if (started != null && (!starting || ++pollsSinceCamel > 300)) {
                return started;
            }
            if (!mainThread.isAlive() || recorder.startFailure != null) {
                pollsSinceMain++;
            }
            Thread.sleep(50);
        }
        return null;
    }

    private boolean isRuntimeStarting() {
        return Arrays.stream(mainThread.getStackTrace())
                .anyMatch(frame -> STARTING.contains(frame.getClassName() + "." + frame.getMethodName()));
    }
}
