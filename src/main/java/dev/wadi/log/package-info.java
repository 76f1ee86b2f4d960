/** The log of events, and what every back end promises. */
@NullMarked
package dev.wadi.log;

import org.jspecify.annotations.NullMarked;
