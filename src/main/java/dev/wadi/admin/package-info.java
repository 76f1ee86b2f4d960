/** Health, metrics and the other routes of the internal port. */
@NullMarked
package dev.wadi.admin;

import org.jspecify.annotations.NullMarked;
