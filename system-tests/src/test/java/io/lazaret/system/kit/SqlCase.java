package io.lazaret.system.kit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

/** A script in three parts, which runs in a schema of its own. */
public record SqlCase(String schema, String setup, String rows, String changes) {

    /** Reads files such as {@code cases/ddl/*.sql}, whose parts begin at {@code -- rows} and {@code -- changes}. */
    public static List<SqlCase> in(String pattern) throws IOException {
        var cases = new ArrayList<SqlCase>();
        for (Resource file : new PathMatchingResourcePatternResolver().getResources("classpath:" + pattern)) {
            String[] parts = file.getContentAsString(UTF_8).split("(?m)^-- (rows|changes)\n", -1);
            cases.add(new SqlCase(file.getFilename().replace(".sql", ""), parts[0], parts[1], parts[2]));
        }
        return cases;
    }

    /** Each line's statements commit by themselves. */
    public void run(TestDatabase database, String script) throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            for (String line :
                    "set search_path = %s;\n%s".formatted(schema, script).split(";\n", 0)) {
                statement.execute(line);
            }
        }
    }
}
