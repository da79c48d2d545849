package shop;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** A mail server that remembers the recipient and the subject of one message. */
public class Inbox {
    private volatile String seen = "";

    public Inbox() throws IOException {
        ServerSocket server = new ServerSocket(18025, 1, InetAddress.getLoopbackAddress());
        Thread thread = new Thread(() -> serve(server));
        thread.setDaemon(true);
        thread.start();
    }

    public String latest() {
        return seen.trim();
    }

    private void serve(ServerSocket server) {
        try (Socket socket = server.accept()) {
            var in = new BufferedReader(new InputStreamReader(socket.getInputStream()));
            var out = new PrintStream(socket.getOutputStream(), true);
            out.print("220 ready\r\n");
            boolean inData = false;
            for (String line; (line = in.readLine()) != null; ) {
                if (line.startsWith("RCPT") || line.startsWith("Subject")) {
                    seen += " " + line;
                }
                if (!inData || line.equals(".")) {
                    inData = line.equals("DATA");
                    out.print(inData ? "354 go on\r\n" : "250 ok\r\n");
                }
            }
        } catch (IOException error) {
            seen = error.toString();
        }
    }
}
