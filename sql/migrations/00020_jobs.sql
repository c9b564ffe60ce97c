-- +goose NO TRANSACTION
-- +goose Up

-- An account's job takes its deliveries in this order.
DROP INDEX CONCURRENTLY IF EXISTS deliveries_in_order;
CREATE INDEX CONCURRENTLY deliveries_in_order ON deliveries (account_id, due_at, created_at) WHERE state = 'pending';

-- A push that is still to be worked off becomes a job. A new database has none, and has no queue yet either. The table stays,
-- since replicas that have schema 16 write to it until they are replaced.
-- +goose StatementBegin
DO $$
BEGIN
    IF EXISTS (SELECT FROM pushes) THEN
        WITH waiting AS (DELETE FROM pushes RETURNING repository_id)
        INSERT INTO river_job (kind, queue, max_attempts, args)
        SELECT 'push', 'push', 10, jsonb_build_object('repository', repository_id) FROM waiting;
    END IF;
END
$$;
-- +goose StatementEnd
