package io.lazaret.sink.iceberg.table;

import io.lazaret.sink.iceberg.storage.LocalFiles;
import org.apache.iceberg.BaseMetastoreTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.io.FileIO;

/** Keeps the place of one table's metadata in memory, and its files on disk. */
final class OneTableCatalog extends InMemoryCatalog {
    private String location;

    @Override
    protected TableOperations newTableOps(TableIdentifier name) {
        return new BaseMetastoreTableOperations() {
            @Override
            protected void doRefresh() {
                if (location == null) {
                    disableRefresh();
                } else {
                    refreshFromMetadataLocation(location);
                }
            }

            @Override
            protected void doCommit(TableMetadata base, TableMetadata next) {
                if (base != null && !base.metadataFileLocation().equals(location)) {
                    throw new CommitFailedException("Another writer was first");
                }
                location = writeNewMetadataIfRequired(base == null, next);
            }

            @Override
            protected String tableName() {
                return name.toString();
            }

            @Override
            public FileIO io() {
                return new LocalFiles();
            }
        };
    }
}
