package dev.wadi.camel.http;

/** Marks a processor or an endpoint that never blocks its thread, and so may run on an event loop. */
public interface NonBlocking {}
