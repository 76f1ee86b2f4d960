/** The log as a Redis stream. Every step that must be atomic is a function of one Lua script. */
@NullMarked
package dev.wadi.log.redis;

import org.jspecify.annotations.NullMarked;
