/** Consumers of the log: concurrency, order, keep-alive, retries, dead letters and losses, for every back end. */
@NullMarked
package dev.wadi.consume;

import org.jspecify.annotations.NullMarked;
