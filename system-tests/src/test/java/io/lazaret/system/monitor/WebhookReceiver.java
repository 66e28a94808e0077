package io.lazaret.system.monitor;

import com.sun.net.httpserver.HttpServer;
import io.lazaret.standalone.embedded.Loopback;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A webhook on loopback that answers with the status it is told to, and keeps every call. */
final class WebhookReceiver implements AutoCloseable {
    record Call(int answered, String authorization, JsonNode body) {}

    final List<Call> calls = new CopyOnWriteArrayList<>();
    volatile int status = 200;

    private final HttpServer server;

    WebhookReceiver() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            int answer = status;
            calls.add(new Call(
                    answer,
                    exchange.getRequestHeaders().getFirst("Authorization"),
                    JsonMapper.shared().readTree(exchange.getRequestBody())));
            exchange.sendResponseHeaders(answer, -1);
            exchange.close();
        });
        server.start();
    }

    String url() {
        return "http://%s:%d/hooks/secret-path"
                .formatted(Loopback.HOST, server.getAddress().getPort());
    }

    /** The notices about one code that it has taken, in order. */
    List<JsonNode> taken(String code) {
        return calls.stream()
                .filter(call -> call.answered() == 200
                        && call.body().at("/alert/code").asString().equals(code))
                .map(Call::body)
                .toList();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
