package dev.wadi.log;

/** The oldest and newest offsets of one incarnation of the log. When it is empty, {@code first} is {@code last + 1}. */
public record Bounds(String epoch, long first, long last) {}
