package io.lazaret.platform.work;

import io.lazaret.platform.config.LazaretProperties;
import java.net.InetAddress;
import java.net.UnknownHostException;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/**
 * This process among its replicas. The id outlives a restart, so that a killed process takes its leases and group
 * memberships straight back and waits for none of them to time out.
 */
@Component
public final class Instance {
    private final String id;

    Instance(LazaretProperties properties, Environment environment) throws UnknownHostException {
        String place = String.join(
                ":",
                properties.dataDir().toAbsolutePath().toString(),
                environment.getProperty("server.address", ""),
                environment.getProperty("server.port", "8080"));
        id = InetAddress.getLocalHost().getHostName() + "-" + Integer.toHexString(place.hashCode());
    }

    public String id() {
        return id;
    }
}
