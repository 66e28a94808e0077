package io.lazaret.standalone.cli;

import io.lazaret.standalone.demo.Demo;
import io.lazaret.standalone.embedded.Loopback;
import io.lazaret.standalone.run.Foreground;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "demo",
        description = "Run a generated shop with live traffic, its warehouse, and Lazaret between them.")
public final class DemoCommand implements Callable<Integer> {
    private static final int USUAL_PORT = 8080;

    @Spec
    private CommandSpec spec;

    @Option(names = "--port", description = "The port of the pages. Default: 8080, or a free one if that is taken.")
    private @Nullable Integer port;

    @Override
    public Integer call() throws Exception {
        int chosen = port != null ? port : Loopback.isFree(USUAL_PORT) ? USUAL_PORT : Loopback.freePort();
        PrintWriter out = spec.commandLine().getOut();
        out.println("Starting PostgreSQL, Kafka and Lazaret, and stocking the shop.");
        return Foreground.run(running -> out.println(new Demo(chosen, running).guide()));
    }
}
