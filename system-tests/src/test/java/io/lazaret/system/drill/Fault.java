package io.lazaret.system.drill;

import static io.lazaret.standalone.run.Service.API;
import static io.lazaret.standalone.run.Service.CAPTURE;
import static io.lazaret.standalone.run.Service.REPLAY;
import static io.lazaret.standalone.run.Service.SINK;
import static io.lazaret.standalone.run.Service.UI;
import static io.lazaret.standalone.run.Service.VALIDATION;

import java.util.Locale;

/** Every kind of fault. Each breaks something, checks what must hold meanwhile, mends it, and tells what happened. */
@SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
enum Fault {
    KILL_CAPTURE(scene -> ProcessFaults.kill(scene, CAPTURE)),
    KILL_VALIDATION(scene -> ProcessFaults.kill(scene, VALIDATION)),
    KILL_SINK(scene -> ProcessFaults.kill(scene, SINK)),
    KILL_REPLAY(scene -> ProcessFaults.kill(scene, REPLAY)),
    KILL_API(scene -> ProcessFaults.kill(scene, API)),
    KILL_UI(scene -> ProcessFaults.kill(scene, UI)),
    KILL_CAPTURE_BEFORE_OFFSET(scene -> ProcessFaults.killAt(scene, Brink.CAPTURE)),
    KILL_VALIDATION_BEFORE_OFFSET(scene -> ProcessFaults.killAt(scene, Brink.VALIDATION)),
    KILL_SINK_MID_BATCH(scene -> ProcessFaults.killAt(scene, Brink.SINK)),
    LOSE_CAPTURE(ProcessFaults::loseCapture),
    FREEZE_CAPTURE(scene -> ProcessFaults.freezeAt(scene, Brink.CAPTURE)),
    FREEZE_VALIDATION(scene -> ProcessFaults.freezeAt(scene, Brink.VALIDATION)),
    FREEZE_SINK(scene -> ProcessFaults.freezeAt(scene, Brink.SINK)),
    ROLLING_RESTART(ProcessFaults::rollingRestart),
    LOSE_BROKER(KafkaFaults::loseBroker),
    DUPLICATES(KafkaFaults::duplicates),
    RETENTION(KafkaFaults::retention),
    CRASH_SOURCE(SourceFaults::crash),
    LOSE_SLOT(SourceFaults::loseSlot),
    FAILOVER(SourceFaults::failover),
    BREAK_SCHEMA(SourceFaults::breakSchema),
    CRASH_STORE(StorageFaults::crashStore),
    CRASH_TARGET(StorageFaults::crashTarget),
    LOSE_ACKNOWLEDGEMENT(StorageFaults::loseAcknowledgements),
    TARGET_OUTAGE(StorageFaults::targetOutage),
    FULL_TARGET_DISK(StorageFaults::fullTargetDisk),
    FULL_ARCHIVE_DISK(StorageFaults::fullArchiveDisk);

    private interface Script {
        String play(Scene scene) throws Exception;
    }

    private final Script script;

    Fault(Script script) {
        this.script = script;
    }

    String strike(Scene scene) throws Exception {
        return script.play(scene);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
