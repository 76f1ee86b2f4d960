/**
 * The log as a Kafka topic of one partition, and consumers' state in a compacted topic beside it. Kafka counts from 0 and
 * Wadi from 1; every offset in this package is Wadi's.
 */
@NullMarked
package dev.wadi.log.kafka;

import org.jspecify.annotations.NullMarked;
