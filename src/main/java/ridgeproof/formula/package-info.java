/** The formula language: parsing, and evaluation on points, intervals, series and Taylor models. */
@NullMarked
package ridgeproof.formula;

import org.jspecify.annotations.NullMarked;
