/**
 * CloudEvents SQL filters. The grammar is the CloudEvents SDK's. Its evaluator is not used: it matches LIKE by
 * backtracking, loses errors under OR, recurses along operator chains and puts no bound on the text it builds.
 */
@NullMarked
package dev.wadi.cesql;

import org.jspecify.annotations.NullMarked;
