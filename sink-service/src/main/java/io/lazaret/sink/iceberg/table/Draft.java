package io.lazaret.sink.iceberg.table;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import io.lazaret.core.error.LazaretException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * A table's next snapshot, whose data files are written. Saved beside them, it lets any replica make the commit.
 *
 * @param number one more than that of the table's last draft, by which a commit of unknown outcome is looked up
 * @param schema absent where it stays as it is
 * @param deleted positions by the location of their data file
 */
record Draft(
        long number,
        @Nullable Schema schema,
        Map<String, String> properties,
        Map<String, String> summary,
        List<DataFile> added,
        Map<String, RoaringBitmap> deleted) {

    private static final int FORMAT = 1;

    String save(Table table) throws IOException {
        String location = ParquetFiles.newLocation(table, ".draft.json");
        try (OutputStream out = table.io().newOutputFile(location).createOrOverwrite();
                JsonGenerator json = JsonUtil.factory().createGenerator(out)) {
            json.writeStartObject();
            json.writeNumberField("format", FORMAT);
            json.writeNumberField("number", number);
            if (schema != null) {
                json.writeFieldName("schema");
                SchemaParser.toJson(schema, json);
            }
            JsonUtil.writeStringMap("properties", properties, json);
            JsonUtil.writeStringMap("summary", summary, json);
            json.writeArrayFieldStart("added");
            for (DataFile file : added) {
                ContentFileParser.toJson(file, table.spec(), json);
            }
            json.writeEndArray();
            json.writeObjectFieldStart("deleted");
            for (Map.Entry<String, RoaringBitmap> file : deleted.entrySet()) {
                ByteBuffer bytes = ByteBuffer.allocate(file.getValue().serializedSizeInBytes());
                file.getValue().serialize(bytes);
                json.writeBinaryField(file.getKey(), bytes.array());
            }
            json.writeEndObject();
            json.writeEndObject();
        }
        return location;
    }

    static Draft load(Table table, String location) throws IOException {
        JsonNode json;
        try (InputStream in = table.io().newInputFile(location).newStream()) {
            json = JsonUtil.mapper().readTree(in);
        }
        if (json.path("format").asInt() != FORMAT) {
            throw LazaretException.conflict(
                    "TARGET_FORMAT",
                    "%s is of another format. Nothing was written. Run the release that made it.".formatted(location));
        }
        var added = new ArrayList<DataFile>();
        json.path("added").forEach(file -> added.add((DataFile) ContentFileParser.fromJson(file, table.specs())));
        var deleted = new HashMap<String, RoaringBitmap>();
        for (Map.Entry<String, JsonNode> file : json.path("deleted").properties()) {
            var positions = new RoaringBitmap();
            positions.deserialize(ByteBuffer.wrap(file.getValue().binaryValue()));
            deleted.put(file.getKey(), positions);
        }
        return new Draft(
                json.path("number").asLong(),
                json.has("schema") ? SchemaParser.fromJson(json.get("schema")) : null,
                JsonUtil.getStringMap("properties", json),
                JsonUtil.getStringMap("summary", json),
                added,
                deleted);
    }
}
