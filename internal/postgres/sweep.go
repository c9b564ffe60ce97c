package postgres

import "context"

// Sweep deletes what has expired. Any number of replicas may run it at once.
func (db *DB) Sweep(ctx context.Context) error {
	return db.translate("sweep", db.before(bySweep).SignInSweep(ctx))
}
