package io.lazaret.store.lease;

import io.lazaret.platform.pg.StalledSessions;
import io.lazaret.platform.work.BackgroundWork;
import io.lazaret.platform.work.Worker;
import java.sql.Connection;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.stereotype.Component;

/** Frees the store of the locks of {@link StalledSessions}, without which no lease of theirs could pass on. */
@Component
final class StalledReplicas extends BackgroundWork {
    private final DataSource store;

    StalledReplicas(DataSource store) {
        this.store = store;
    }

    @Override
    protected List<Worker> startWorkers() {
        return List.of(Worker.start("store.locks", worker -> {
            if (worker.sleep(StalledSessions.ROUND)) {
                try (Connection connection = store.getConnection()) {
                    StalledSessions.end(connection);
                }
            }
        }));
    }
}
