package io.lazaret.control.operate;

import com.google.common.base.Throwables;
import io.lazaret.platform.work.Failures;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.transaction.CannotCreateTransactionException;

/** Tells a store that is away, for which a caller should try again, from a fault of Lazaret's. */
public final class StoreOutage {
    private StoreOutage() {}

    public static boolean explains(Throwable failure) {
        return failure instanceof DataAccessResourceFailureException
                || failure instanceof TransientDataAccessException
                || failure instanceof CannotCreateTransactionException
                || Throwables.getCausalChain(failure).stream().anyMatch(Failures::isLostConnection);
    }
}
