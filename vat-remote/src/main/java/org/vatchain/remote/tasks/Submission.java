package org.vatchain.remote.tasks;

import java.util.List;
import org.vatchain.cdp.Bytes;

/**
 * What Submit puts at an index.
 *
 * @param dependencies the indices whose results the task waits for, and is given
 * @param dependencyOnly whether only other tasks may read its result
 */
public record Submission(Bytes task, List<Integer> dependencies, boolean dependencyOnly) {}
