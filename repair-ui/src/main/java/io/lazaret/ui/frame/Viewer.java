package io.lazaret.ui.frame;

import io.lazaret.control.security.Actor;
import io.lazaret.control.security.Right;
import io.lazaret.control.security.Role;

/** Who is looking, so that a page offers only what their role allows. Templates call it as {@code #me}. */
public final class Viewer {
    Viewer() {}

    public boolean signedIn() {
        return Actor.signedIn().isPresent();
    }

    public Actor actor() {
        return Actor.current();
    }

    public boolean is(String name) {
        return actor().name().equals(name);
    }

    public boolean mayRepair() {
        return actor().maySomewhere(Right.REPAIR);
    }

    public boolean mayRepair(String source) {
        return actor().may(Right.REPAIR, source);
    }

    public boolean mayOperate() {
        return actor().maySomewhere(Right.OPERATE);
    }

    public boolean mayOperate(String source) {
        return actor().may(Right.OPERATE, source);
    }

    public boolean mayReplay() {
        return mayRepair() || mayOperate();
    }

    public boolean mayAdminister() {
        return actor().has(Role.ADMIN);
    }
}
