package io.lazaret.platform.work;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/** A component whose workers start and stop with the application. */
public abstract class BackgroundWork implements SmartLifecycle {
    private volatile @Nullable List<Worker> workers;

    protected abstract List<Worker> startWorkers();

    /** Runs once those workers have ended: the place to stop any that they started in turn. */
    protected void windUp() {}

    @Override
    public void start() {
        workers = startWorkers();
    }

    @Override
    public void stop() {
        List<Worker> started = workers;
        if (started != null) {
            Worker.closeAll(started);
            windUp();
            workers = null;
        }
    }

    @Override
    public boolean isRunning() {
        return workers != null;
    }
}
