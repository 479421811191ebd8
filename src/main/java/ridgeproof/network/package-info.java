/** One-hidden-layer networks and their activations, as values. */
@NullMarked
package ridgeproof.network;

import org.jspecify.annotations.NullMarked;
