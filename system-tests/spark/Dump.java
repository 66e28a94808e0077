import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import scala.collection.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Writes every row that Spark finds in a lake as a line of JSON, with each value as a PostgreSQL literal. Its arguments
 * are the catalog's URL, user and password, the warehouse, and the file to write.
 */
public final class Dump {
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("yyyy-MM-dd G", Locale.ENGLISH);
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSSSSS'+00' G", Locale.ENGLISH);

    public static void main(String[] arguments) throws Exception {
        var json = new ObjectMapper();
        try (SparkSession spark = session(arguments);
                var out = new PrintWriter(arguments[4], StandardCharsets.UTF_8)) {
            for (Row namespace : spark.sql("show namespaces in lake").collectAsList()) {
                for (Row table :
                        spark.sql("show tables in lake." + namespace.getString(0)).collectAsList()) {
                    String name = "lake.%s.`%s`"
                            .formatted(namespace.getString(0), table.getString(1).replace("`", "``"));
                    for (Row row : spark.table(name).collectAsList()) {
                        var values = new HashMap<String, String>();
                        for (int i = 0; i < row.size(); i++) {
                            values.put(row.schema().fieldNames()[i], literal(row.get(i)));
                        }
                        out.println(json.writeValueAsString(Map.of(
                                "table", List.of(namespace.getString(0), table.getString(1)), "row", values)));
                    }
                }
            }
        }
    }

    private static SparkSession session(String[] arguments) {
        return SparkSession.builder()
                .master("local[1]")
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.sql.caseSensitive", true)
                .config("spark.sql.datetime.java8API.enabled", true)
                .config("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
                .config("spark.sql.catalog.lake.type", "jdbc")
                .config("spark.sql.catalog.lake.uri", arguments[0])
                .config("spark.sql.catalog.lake.jdbc.user", arguments[1])
                .config("spark.sql.catalog.lake.jdbc.password", arguments[2])
                .config("spark.sql.catalog.lake.warehouse", arguments[3])
                .getOrCreate();
    }

    private static String literal(Object value) {
        if (value instanceof Seq<?> items) {
            return CollectionConverters.asJava(items).stream()
                    .map(item -> item == null
                            ? "NULL"
                            : '"' + literal(item).replace("\\", "\\\\").replace("\"", "\\\"") + '"')
                    .collect(Collectors.joining(",", "{", "}"));
        }
        if (value instanceof Instant time) {
            return literal(LocalDateTime.ofInstant(time, ZoneOffset.UTC));
        }
        if (value instanceof LocalDateTime time) {
            return TIME.format(time).replaceFirst("^[+]", "");
        }
        if (value instanceof LocalDate date) {
            return DATE.format(date).replaceFirst("^[+]", "");
        }
        if (value instanceof byte[] bytes) {
            return "\\x" + HexFormat.of().formatHex(bytes);
        }
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        }
        return value == null ? null : value.toString();
    }
}
