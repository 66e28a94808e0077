package io.lazaret.control.intake;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.intake.RecordReader;
import io.lazaret.core.intake.Signing;
import io.lazaret.platform.blob.Blobs;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A file that is safely on disk, encrypted, with what was learned as its bytes went by. */
record KeptFile(String blob, long size, String checksum, boolean wellSigned) {
    static KeptFile keep(Blobs blobs, InputStream body, Signing signing, @Nullable String signature)
            throws IOException {
        Hasher checksum = Hashing.sha256().newHasher();
        Signing.Check check = signing.begin();
        var size = new AtomicLong();
        String blob = blobs.put("batches", out -> {
            var piece = new byte[64 << 10];
            for (int length = body.read(piece); length >= 0; length = body.read(piece)) {
                if (size.addAndGet(length) > RecordReader.LARGEST_FILE) {
                    throw RecordReader.tooLarge();
                }
                checksum.putBytes(piece, 0, length);
                check.add(piece, length);
                out.write(piece, 0, length);
            }
        });
        return new KeptFile(blob, size.get(), checksum.hash().toString(), check.accepts(signature));
    }

    void requireGenuine(@Nullable String statedChecksum) {
        if (statedChecksum != null && !statedChecksum.strip().equalsIgnoreCase("sha256=" + checksum)) {
            throw LazaretException.invalid(
                    "WRONG_CHECKSUM",
                    "The bytes that arrived have the checksum sha256=%s, which is not the one stated. None of their records was taken. Send the file again."
                            .formatted(checksum));
        }
        if (!wellSigned) {
            throw LazaretException.invalid(
                    "BAD_SIGNATURE",
                    "The file is not signed with one of the stream's keys. None of its records was taken. Send it with the header %s: sha256=<HMAC-SHA-256 in hex>."
                            .formatted(Signing.HEADER));
        }
    }
}
