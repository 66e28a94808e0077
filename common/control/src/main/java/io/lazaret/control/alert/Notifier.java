package io.lazaret.control.alert;

import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.work.BackgroundWork;
import io.lazaret.platform.work.Worker;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.alert.Notice;
import io.lazaret.store.alert.Notices;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Takes notices to the webhook at least once each, with pauses that double after a failure. Without a webhook it does nothing. */
@Component
class Notifier extends BackgroundWork {
    private static final Logger log = LoggerFactory.getLogger(Notifier.class);
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
    private static final Duration CLAIM = Webhook.PATIENCE.multipliedBy(3);

    private final LazaretProperties properties;
    private final Alerts alerts;
    private final Notices notices;

    Notifier(LazaretProperties properties, Alerts alerts, Notices notices) {
        this.properties = properties;
        this.alerts = alerts;
        this.notices = notices;
    }

    private void sendNext(Worker self, Webhook webhook) throws InterruptedException {
        Notice notice = notices.claim(CLAIM).orElse(null);
        if (notice == null) {
            self.sleep(BETWEEN_LOOKS);
            return;
        }
        Optional<String> failure =
                webhook.post(notice, alerts.find(notice.alertId()).orElseThrow());
        if (failure.isEmpty()) {
            notices.remove(notice);
            return;
        }
        if (notice.attempts() == 1) {
            log.warn("Notice {} will be sent again. {}", notice.id(), failure.get());
        }
        notices.retry(notice, pauseAfter(notice.attempts()), failure.get());
    }

    static Duration pauseAfter(int attempts) {
        return Duration.ofSeconds(Math.min(LONGEST_PAUSE.toSeconds(), 1L << Math.min(attempts - 1, Integer.SIZE)));
    }

    @Override
    protected List<Worker> startWorkers() {
        if (!properties.alerts().hasWebhook()) {
            return List.of();
        }
        var webhook = new Webhook(properties.alerts(), properties.name());
        return List.of(Worker.start("webhook", worker -> sendNext(worker, webhook)));
    }
}
