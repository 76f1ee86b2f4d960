/** The log in this process's memory. */
@NullMarked
package dev.wadi.log.memory;

import org.jspecify.annotations.NullMarked;
