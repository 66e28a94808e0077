package io.lazaret.platform.crypto;

import com.google.crypto.tink.InsecureSecretKeyAccess;
import com.google.crypto.tink.KeysetHandle;
import com.google.crypto.tink.Parameters;
import com.google.crypto.tink.TinkJsonProtoKeysetFormat;
import com.google.crypto.tink.aead.PredefinedAeadParameters;
import com.google.crypto.tink.config.TinkConfig2026;
import com.google.crypto.tink.prf.PredefinedPrfParameters;
import com.google.crypto.tink.streamingaead.PredefinedStreamingAeadParameters;
import java.security.GeneralSecurityException;
import java.time.Instant;

/**
 * The Tink keysets of an installation, as JSON. A rotation adds a key for records and one for files, and keeps the
 * older ones for reading. The key of the hashes stays, because what it has hashed is not kept.
 */
record DataKeys(int generation, Instant madeAt, String records, String files, String hashes) {
    private static final Parameters FOR_RECORDS = PredefinedAeadParameters.AES256_GCM;

    /** Small pieces make calls enough for the JIT to reach the processor's AES: five times as fast as 1 MB. */
    private static final Parameters FOR_FILES = PredefinedStreamingAeadParameters.AES256_GCM_HKDF_4KB;

    static DataKeys first() throws GeneralSecurityException {
        return new DataKeys(
                1,
                Instant.now(),
                withNewKey(KeysetHandle.newBuilder(), FOR_RECORDS),
                withNewKey(KeysetHandle.newBuilder(), FOR_FILES),
                withNewKey(KeysetHandle.newBuilder(), PredefinedPrfParameters.HMAC_SHA256_PRF));
    }

    DataKeys rotated() throws GeneralSecurityException {
        return new DataKeys(
                generation + 1,
                Instant.now(),
                withNewKey(KeysetHandle.newBuilder(parse(records)), FOR_RECORDS),
                withNewKey(KeysetHandle.newBuilder(parse(files)), FOR_FILES),
                hashes);
    }

    boolean continues(DataKeys earlier) {
        return hashes.equals(earlier.hashes) && generation >= earlier.generation;
    }

    static <P> P primitive(String keyset, Class<P> type) throws GeneralSecurityException {
        return parse(keyset).getPrimitive(TinkConfig2026.get(), type);
    }

    private static KeysetHandle parse(String keyset) throws GeneralSecurityException {
        return TinkJsonProtoKeysetFormat.parseKeyset(keyset, TinkConfig2026.get(), InsecureSecretKeyAccess.get());
    }

    private static String withNewKey(KeysetHandle.Builder keyset, Parameters kind) throws GeneralSecurityException {
        keyset.setConfiguration(TinkConfig2026.get())
                .addEntry(KeysetHandle.generateEntryFromParameters(kind)
                        .withRandomId()
                        .makePrimary());
        return TinkJsonProtoKeysetFormat.serializeKeyset(
                keyset.build(), TinkConfig2026.get(), InsecureSecretKeyAccess.get());
    }

    @Override
    public String toString() {
        return "Data keys of generation " + generation;
    }
}
