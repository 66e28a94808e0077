package io.lazaret.store.repair;

import io.lazaret.core.error.LazaretException;
import jakarta.persistence.LockModeType;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.repository.Repository;

/** Repairs, by id and by where they stand. Whoever also locks records locks the repair first. */
public interface RepairRepository extends Repository<Repair, Long> {
    Repair save(Repair repair);

    Optional<Repair> findById(long id);

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Optional<Repair> findLockedById(long id);

    List<Repair> findByStatusInAndIdLessThanOrderByIdDesc(Collection<Repair.State> statuses, long before, Limit limit);

    List<Repair> findByStatusAndStandingUntilAfterOrderById(Repair.State status, Instant now);

    List<Repair> findByStatus(Repair.State status);

    long countByStatus(Repair.State status);

    default Repair get(long id) {
        return findById(id).orElseThrow(() -> unknown(id));
    }

    default Repair lock(long id) {
        return findLockedById(id).orElseThrow(() -> unknown(id));
    }

    /** The standing repairs that are in force, oldest first. */
    default List<Repair> standing(Instant now) {
        return findByStatusAndStandingUntilAfterOrderById(Repair.State.APPROVED, now);
    }

    private static LazaretException unknown(long id) {
        return LazaretException.notFound("UNKNOWN_REPAIR", "There is no repair %d.".formatted(id));
    }
}
