/** Jobs and their files in SQLite or PostgreSQL. */
@NullMarked
package ridgeproof.job.store;

import org.jspecify.annotations.NullMarked;
