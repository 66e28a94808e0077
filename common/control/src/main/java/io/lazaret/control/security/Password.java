package io.lazaret.control.security;

import org.springframework.security.crypto.bcrypt.BCrypt;

/** What a sign-in is checked against. Each kind costs one bcrypt round, so timing does not tell who has an account. */
sealed interface Password {
    /** Well-formed, and the hash of nothing. */
    String DECOY = "$2a$10$" + ".".repeat(53);

    boolean accepts(String offered);

    record Hashed(String hash) implements Password {
        @Override
        public boolean accepts(String offered) {
            return BCrypt.checkpw(offered, hash);
        }
    }

    record Plain(Secret secret) implements Password {
        @Override
        public boolean accepts(String offered) {
            BCrypt.checkpw(offered, DECOY);
            return secret.matches(new Secret(offered));
        }
    }

    record None() implements Password {
        @Override
        public boolean accepts(String offered) {
            BCrypt.checkpw(offered, DECOY);
            return false;
        }
    }
}
