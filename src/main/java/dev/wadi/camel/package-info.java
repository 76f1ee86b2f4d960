/** Wadi's Camel endpoints and route steps. */
@NullMarked
package dev.wadi.camel;

import org.jspecify.annotations.NullMarked;
