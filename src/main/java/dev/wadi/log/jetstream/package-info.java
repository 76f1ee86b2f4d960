/** The log on NATS JetStream. */
@NullMarked
package dev.wadi.log.jetstream;

import org.jspecify.annotations.NullMarked;
