package io.lazaret.system.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.capture.catalog.Catalog;
import io.lazaret.capture.catalog.CatalogTable;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestPostgres;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class CatalogTest {
    private final TestDatabase shop = TestPostgres.shared().database("shop");

    @Test
    void aRewriteThatCommitsDuringALookIsSeenWholeByTheNext() throws SQLException {
        shop.sql("create table cents (id int primary key, amount int)");
        try (Connection connection = shop.connect()) {
            List<CatalogTable> before = look(connection);
            var overtaken = (Connection) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                        if (arguments != null && arguments[0].toString().contains("defined_by")) {
                            shop.sql("alter table cents alter amount type int using amount * 100");
                        }
                        return method.invoke(connection, arguments);
                    });

            assertThat(look(overtaken)).isEqualTo(before);

            CatalogTable after = look(connection).get(0);
            assertThat(after.leaves()).isNotEqualTo(before.get(0).leaves());
            assertThat(after.attributes()).isNotEqualTo(before.get(0).attributes());
        }
    }

    private static List<CatalogTable> look(Connection connection) throws SQLException {
        return new Catalog(connection).tables(table -> true);
    }
}
