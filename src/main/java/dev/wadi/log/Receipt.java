package dev.wadi.log;

/** Where an event is stored. For a duplicate, where its first copy is. */
public record Receipt(String epoch, long offset, boolean duplicate) {}
