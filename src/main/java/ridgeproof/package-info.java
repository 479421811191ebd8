/** Ridgeproof turns a function, a domain and a tolerance into a small network and a proof of its error. */
@NullMarked
package ridgeproof;

import org.jspecify.annotations.NullMarked;
