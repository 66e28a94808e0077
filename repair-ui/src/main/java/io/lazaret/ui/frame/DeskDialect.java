package io.lazaret.ui.frame;

import java.time.Clock;
import java.util.Set;
import org.springframework.stereotype.Component;
import org.thymeleaf.context.IExpressionContext;
import org.thymeleaf.dialect.AbstractDialect;
import org.thymeleaf.dialect.IExpressionObjectDialect;
import org.thymeleaf.expression.IExpressionObjectFactory;

/** Gives every template {@code #show}, {@code #me} and {@code #typed}, error pages included. */
@Component
class DeskDialect extends AbstractDialect implements IExpressionObjectDialect, IExpressionObjectFactory {
    private final Show show;

    DeskDialect(Clock clock) {
        super("desk");
        show = new Show(clock);
    }

    @Override
    public IExpressionObjectFactory getExpressionObjectFactory() {
        return this;
    }

    @Override
    public Set<String> getAllExpressionObjectNames() {
        return Set.of("show", "me", "typed");
    }

    @Override
    public Object buildObject(IExpressionContext context, String name) {
        return switch (name) {
            case "show" -> show;
            case "me" -> new Viewer();
            default -> context.getVariable(Typed.ATTRIBUTE) instanceof Typed typed ? typed : Typed.NOTHING;
        };
    }

    @Override
    public boolean isCacheable(String name) {
        return true;
    }
}
