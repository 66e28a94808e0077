package io.lazaret.store.lease;

import io.lazaret.platform.pg.StalledSessions;
import io.lazaret.platform.work.Worker;
import java.sql.Connection;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** Frees the store of the locks of {@link StalledSessions}, without which no lease of theirs could pass on. */
@Component
final class StalledReplicas implements SmartLifecycle {
    private final DataSource store;
    private volatile @Nullable Worker watch;

    StalledReplicas(DataSource store) {
        this.store = store;
    }

    @Override
    public void start() {
        watch = Worker.start("store.locks", worker -> {
            if (worker.sleep(StalledSessions.ROUND)) {
                try (Connection connection = store.getConnection()) {
                    StalledSessions.end(connection);
                }
            }
        });
    }

    @Override
    public void stop() {
        Worker running = watch;
        if (running != null) {
            running.close();
        }
        watch = null;
    }

    @Override
    public boolean isRunning() {
        return watch != null;
    }
}
