package dev.wadi.client;

/**
 * What became of an event.
 *
 * @param offset its place in the log, or that of its first copy; 0 if it is transient or the publish route dropped it
 * @param epoch empty when the offset is 0
 */
public record Published(String id, String epoch, long offset, boolean duplicate) {}
