/** The commands of bin/wadi. */
@NullMarked
package dev.wadi.cli;

import org.jspecify.annotations.NullMarked;
