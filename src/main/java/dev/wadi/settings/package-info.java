/** Every setting, parsed once. */
@NullMarked
package dev.wadi.settings;

import org.jspecify.annotations.NullMarked;
