package dev.wadi.camel.files;

import java.nio.charset.CharacterCodingException;
import org.apache.camel.FailedToCreateRouteException;
import org.apache.camel.FailedToStartRouteException;
import org.apache.camel.NoSuchEndpointException;
import org.apache.camel.util.ObjectHelper;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;

/** What is wrong with a route file, as {@code file:line: cause}. */
final class RouteFault extends RuntimeException {
    private final String file;

    /** @param line from 1; less where the fault is the whole file's */
    RouteFault(String file, int line, String why) {
        this(file, line, why, null);
    }

    private RouteFault(String file, int line, String why, @Nullable Throwable cause) {
        super(file + (line > 0 ? ":" + line : "") + ": " + why.strip().replaceAll("\\s+", " "), cause);
        this.file = file;
    }

    /** Camel wraps a cause in several layers that repeat the whole route. The innermost place and reasons say more. */
    static RouteFault of(String file, int line, Throwable failure) {
        int at = line;
        String why = "";
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof RouteFault fault) {
                return fault;
            } else if (cause instanceof MarkedYamlEngineException marked) {
                at = marked.getProblemMark().map(mark -> mark.getLine() + 1).orElse(at);
                why = describe(marked);
            } else if (cause instanceof CharacterCodingException) {
                why = "The file is not UTF-8. Save it as UTF-8.";
            } else if (cause instanceof NoSuchEndpointException) {
                why = cause.getMessage() + " Wadi adds the jars in lib/ at its start.";
            } else if (cause.getCause() == null || !isWrapper(cause)) {
                String said = cause.getMessage() == null
                                || cause instanceof LinkageError
                                || cause instanceof ClassNotFoundException
                        ? cause.toString()
                        : cause.getMessage();
                why = why.isEmpty() || why.contains(said) ? said : why + ": " + said;
            }
        }
        return new RouteFault(file, at, why, failure);
    }

    private static String describe(MarkedYamlEngineException marked) {
        String context = marked.getContext();
        return context == null
                ? marked.getProblem()
                : marked.getProblem() + ", " + context
                        + marked.getContextMark()
                                .map(mark -> " from line " + (mark.getLine() + 1))
                                .orElse("");
    }

    private static boolean isWrapper(Throwable failure) {
        return failure instanceof FailedToCreateRouteException || failure instanceof FailedToStartRouteException;
    }

    /** Whether a route could not even be built, which no later attempt on the same files will change. */
    boolean isInDefinition() {
        return ObjectHelper.getException(FailedToCreateRouteException.class, this) != null;
    }

    String file() {
        return file;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
