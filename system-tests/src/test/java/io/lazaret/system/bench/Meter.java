package io.lazaret.system.bench;

import io.lazaret.system.kit.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Time, CPU and memory from its making until {@link #stop}. It reads {@code /proc}, so benchmarks need Linux. */
final class Meter {
    private static final double TICKS_A_SECOND = 100;

    private final List<ProcessHandle> jvms;
    private final List<ProcessHandle> postmasters;
    private final double jvmCpuBefore;
    private final double databaseCpuBefore;
    private final long began;

    record Reading(double seconds, double jvmCpu, double databaseCpu, long peakBytes) {}

    Meter(List<Child> processes, List<ProcessHandle> postmasters) {
        began = System.nanoTime();
        this.jvms = processes.stream().map(Child::handle).toList();
        this.postmasters = postmasters;
        jvmCpuBefore = cpu(jvms);
        databaseCpuBefore = cpu(postmasters);
    }

    Reading stop() {
        return new Reading(
                (System.nanoTime() - began) / 1e9,
                cpu(jvms) - jvmCpuBefore,
                cpu(postmasters) - databaseCpuBefore,
                jvms.stream().mapToLong(Meter::peakResidentBytes).sum());
    }

    private static double cpu(List<ProcessHandle> parents) {
        return parents.stream()
                        .flatMap(parent -> Stream.concat(Stream.of(parent), parent.children()))
                        .mapToLong(Meter::ticks)
                        .sum()
                / TICKS_A_SECOND;
    }

    /** User and system time, of the process and of those of its children that have ended. */
    private static long ticks(ProcessHandle process) {
        return read(process, "stat").stream()
                .flatMap(stat -> Stream.of(
                                stat.substring(stat.lastIndexOf(')') + 2).split(" "))
                        .skip(11)
                        .limit(4))
                .mapToLong(Long::parseLong)
                .sum();
    }

    private static long peakResidentBytes(ProcessHandle process) {
        return read(process, "status").stream()
                .filter(line -> line.startsWith("VmHWM"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
                .sum();
    }

    private static List<String> read(ProcessHandle process, String file) {
        try {
            return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), file));
        } catch (IOException endedMeanwhile) {
            return List.of();
        }
    }
}
