/**
 * Outward-rounded intervals and Taylor models.
 *
 * <p>One contract covers the package: <em>a result encloses the exact value at every point of the arguments where the
 * operation is defined</em>. Points where it is undefined contribute nothing, so {@code sqrt([-1, 4])} is
 * {@code [0, 2]} and {@code sqrt([-2, -1])} is empty. Overflow makes a result unbounded, never wrong.
 */
@NullMarked
package ridgeproof.interval;

import org.jspecify.annotations.NullMarked;
