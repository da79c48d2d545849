import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

import javax.tools.ToolProvider;

/**
 * Keeps the compiler warm. Each line of input has a log file and javac's arguments, separated by
 * tabs, and the answer is a line with javac's exit code.
 */
public class Builder {
    public static void main(String[] arguments) throws Exception {
        var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            String[] words = line.split("\t");
            int code;
            try (var log = new PrintStream(new File(words[0]), StandardCharsets.UTF_8)) {
                code = ToolProvider.getSystemJavaCompiler().run(null, log, log, Arrays.copyOfRange(words, 1, words.length));
            }
            System.out.println(code);
        }
    }
}
