package dev.wadi.camel.files;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One route file on this node.
 *
 * @param routes the ids that run from it; if it has an error, those of its last good version
 * @param error why its present content, or its deletion, has not taken effect
 */
public record FileState(
        String file, List<String> routes, @Nullable String error) {}
