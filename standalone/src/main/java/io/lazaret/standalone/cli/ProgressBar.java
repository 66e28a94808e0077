package io.lazaret.standalone.cli;

import java.io.PrintWriter;
import picocli.CommandLine.Help.Ansi;

/** One line that is drawn over and over. Where nobody watches a terminal it draws nothing. */
final class ProgressBar implements AutoCloseable {
    private static final int WIDTH = 30;

    private final PrintWriter terminal;
    private final String label;
    private final boolean watched = Ansi.AUTO.enabled();
    private int drawnPercent = -1;

    ProgressBar(PrintWriter terminal, String label) {
        this.terminal = terminal;
        this.label = label;
    }

    synchronized void show(long done, long total) {
        int percent = total == 0 ? 100 : (int) (100 * Math.min(done, total) / total);
        if (watched && percent != drawnPercent) {
            drawnPercent = percent;
            int filled = WIDTH * percent / 100;
            terminal.printf("\r%-10s [%s%s] %3d%%", label, "#".repeat(filled), "-".repeat(WIDTH - filled), percent)
                    .flush();
        }
    }

    @Override
    public synchronized void close() {
        if (drawnPercent >= 0) {
            terminal.printf("\r%s\r", " ".repeat(WIDTH + 20)).flush();
        }
    }
}
