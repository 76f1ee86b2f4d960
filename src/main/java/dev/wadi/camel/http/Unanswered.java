package dev.wadi.camel.http;

/** Marks a body that stands for work in progress. A route that ends on one has failed, and must not answer 200. */
public interface Unanswered {}
