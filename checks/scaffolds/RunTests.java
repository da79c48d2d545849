import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/**
 * Runs JUnit tests as Surefire would. The arguments are a file to write and the test classes. The file
 * gets the number of tests that passed, and then a line for each that failed or was skipped.
 */
public class RunTests {
    public static void main(String[] arguments) throws Exception {
        var listener = new SummaryGeneratingListener();
        try (var session = LauncherFactory.openSession()) {
            var classes = Arrays.stream(arguments).skip(1).map(DiscoverySelectors::selectClass).toList();
            var lines = new StringBuilder();
            var request = LauncherDiscoveryRequestBuilder.request().selectors(classes).build();
            session.getLauncher().execute(request, listener, new TestExecutionListener() {
                public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                    result.getThrowable().ifPresent(failure -> {
                        failure.printStackTrace();
                        String line = result.getStatus() + " " + test.getDisplayName() + " " + failure;
                        lines.append(line.replaceAll("\\s+", " ")).append("\n");
                    });
                }
            });

            Files.writeString(Path.of(arguments[0]), listener.getSummary().getTestsSucceededCount() + "\n" + lines);
            Runtime.getRuntime().halt(0);
        } catch (Throwable failure) {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }
}
