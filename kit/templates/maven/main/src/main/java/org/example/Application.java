package org.example;

import org.apache.camel.main.Main;

public final class Application {

    private Application() {
    }

    public static void main(String[] args) throws Exception {
        // Camel finds the route builders in this class's package.
        new Main(Application.class).run(args);
    }
}
