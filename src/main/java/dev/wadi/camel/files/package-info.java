/** The YAML routes in a folder: reading, checking and running them, and following their changes. */
@NullMarked
package dev.wadi.camel.files;

import org.jspecify.annotations.NullMarked;
