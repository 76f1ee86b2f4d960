/** Transient events between nodes, over Redis pub/sub or core NATS. Nothing here is stored or retried. */
@NullMarked
package dev.wadi.bus;

import org.jspecify.annotations.NullMarked;
