/** History in pages. */
@NullMarked
package dev.wadi.web.rest;

import org.jspecify.annotations.NullMarked;
