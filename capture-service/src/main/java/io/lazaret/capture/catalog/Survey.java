package io.lazaret.capture.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.schema.TableName;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.config.SourceProperties;
import io.lazaret.platform.pg.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what becomes of each table that a source's globs match. It changes nothing. */
public final class Survey {
    private static final int LONGEST_NAME = 63;
    private static final Pattern RESERVED_SCHEMAS = Pattern.compile("events|lazaret|information_schema|pg_.*");

    /** Finds another table that already has a name in the targets. */
    public interface Rivals {
        Optional<String> claim(TableName table, TableName targetName);
    }

    private final LazaretProperties properties;
    private final String source;
    private final SourceProperties settings;
    private final TableChooser chooser;

    public Survey(LazaretProperties properties, String source, TableChooser chooser) {
        this.properties = properties;
        this.source = source;
        this.settings = properties.source(source);
        this.chooser = chooser;
    }

    public List<Choice> take(Connection connection, @Nullable Publication publication, Rivals rivals)
            throws SQLException {
        var choices = new ArrayList<Choice>();
        var claimed = new HashMap<TableName, String>();
        String user = Sql.name(connection.getMetaData().getUserName());
        for (CatalogTable table : new Catalog(connection).tables(settings::selects)) {
            Choice choice = chooser.choose(connection, table);
            if (choice instanceof CapturedTable) {
                choice = unpublishable(table, publication, user)
                        .or(() -> unnameable(table, claimed, rivals))
                        .map(Choice.class::cast)
                        .orElse(choice);
            }
            choices.add(choice);
        }
        return choices;
    }

    private Optional<Refusal> unpublishable(CatalogTable table, @Nullable Publication publication, String user) {
        String name = properties.publicationOf(source);
        String adding = Publication.adding(name, table.name()) + ";";
        if (publication != null && publication.filtered().contains(table.oid())) {
            return Optional.of(new Refusal(
                    table,
                    "the publication carries only some of its rows or columns",
                    Publication.dropping(name, table.name()) + "; " + adding));
        }
        if (publication != null && publication.entryOf(table).isPresent()) {
            return Optional.empty();
        }
        if (settings.publication() != null) {
            return Optional.of(new Refusal(table, "it is not in the publication " + name, adding));
        }
        return table.root().isOwned()
                ? Optional.empty()
                : Optional.of(new Refusal(
                        table,
                        "only its owner may publish it",
                        "grant the owner's role to %s; or have the DBA keep a publication, and name it under publication:."
                                .formatted(user)));
    }

    private Optional<Refusal> unnameable(CatalogTable table, Map<TableName, String> claimed, Rivals rivals) {
        TableName name = properties.nameInTargets(source, table.name());
        Optional<String> fault;
        if (Stream.of(name.schema(), name.name()).anyMatch(part -> part.getBytes(UTF_8).length > LONGEST_NAME)) {
            fault = Optional.of("passes PostgreSQL's 63 bytes");
        } else if (RESERVED_SCHEMAS.matcher(name.schema()).matches()) {
            fault = Optional.of("is in a reserved schema");
        } else {
            fault = rivals.claim(table.name(), name)
                    .or(() -> Optional.ofNullable(claimed.putIfAbsent(name, source + "." + table.name())))
                    .map(rival -> "is taken by " + rival);
        }
        return fault.map(text -> new Refusal(
                table,
                "its name in the targets, %s, %s".formatted(name, text),
                "give it a target-name: in the source's options."));
    }
}
