package io.lazaret.control.security;

import io.lazaret.platform.crypto.Keyring;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.keys.KeyWitness;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Looking at the keys, and rotating them while everything runs. */
@Service
@MayAdminister
public class Keys {
    private final Keyring keyring;
    private final KeyWitness witness;
    private final Audit audit;

    Keys(Keyring keyring, KeyWitness witness, Audit audit) {
        this.keyring = keyring;
        this.witness = witness;
        this.audit = audit;
    }

    public Keyring.Status status() {
        return keyring.status();
    }

    @Transactional
    public Keyring.Status rotate() {
        witness.rotate();
        Keyring.Status status = keyring.status();
        audit.record(Actor.current().name(), "KEYS_ROTATED", "keys", "Generation " + status.generation());
        return status;
    }
}
