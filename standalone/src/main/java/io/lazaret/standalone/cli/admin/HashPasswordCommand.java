package io.lazaret.standalone.cli.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.control.security.NewPassword;
import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "hash-password",
        description = "Ask for a password, or read it from standard input, and print it as lazaret.users takes it.")
public final class HashPasswordCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        spec.commandLine().getOut().println("{bcrypt}" + NewPassword.hash(read()));
        return 0;
    }

    @SuppressWarnings("SystemConsoleNull") // Where a JDK gives a console for a pipe too, it reads the pipe.
    private static String read() throws IOException {
        Console console = System.console();
        if (console == null) {
            return Objects.requireNonNullElse(
                    new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine(), "");
        }
        return new String(Objects.requireNonNullElse(console.readPassword("Password: "), new char[0]));
    }
}
