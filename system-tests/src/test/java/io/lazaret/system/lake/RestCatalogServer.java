package io.lazaret.system.lake;

import io.lazaret.standalone.embedded.Loopback;
import io.lazaret.system.kit.Scratch;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.springframework.web.util.ContentCachingResponseWrapper;

/** Iceberg's reference REST server on loopback, in front of another catalog. It wants a token, and can be made to fail. */
final class RestCatalogServer implements AutoCloseable {
    static final String TOKEN = "token-of-the-catalog";

    /** So many of the next commits succeed, and are answered with an error. */
    final AtomicInteger answersToLose = new AtomicInteger();

    volatile boolean down;
    private final int port = Loopback.freePort();
    private final Tomcat tomcat = new Tomcat();

    RestCatalogServer(Catalog backend) throws LifecycleException {
        tomcat.setBaseDir(Scratch.folder("catalog").toString());
        tomcat.setPort(port);
        tomcat.getConnector().setProperty("address", Loopback.HOST);
        var context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "catalog", new RESTCatalogServlet(new RESTCatalogAdapter(backend)) {
            @Override
            protected void service(HttpServletRequest request, HttpServletResponse response)
                    throws ServletException, IOException {
                if (down || !("Bearer " + TOKEN).equals(request.getHeader("Authorization"))) {
                    response.setStatus(down ? 503 : 401);
                    return;
                }
                boolean commit = request.getMethod().equals("POST")
                        && request.getRequestURI().contains("/tables/");
                boolean lost = commit && answersToLose.getAndUpdate(left -> Math.max(0, left - 1)) > 0;
                super.service(request, lost ? new ContentCachingResponseWrapper(response) : response);
                if (lost) {
                    response.reset();
                    response.setStatus(504);
                }
            }
        });
        context.addServletMapping("/*", "catalog");
        tomcat.start();
    }

    String uri() {
        return "http://%s:%d".formatted(Loopback.HOST, port);
    }

    @Override
    public void close() throws LifecycleException {
        tomcat.stop();
        tomcat.destroy();
    }
}
