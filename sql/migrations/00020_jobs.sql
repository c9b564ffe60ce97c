-- +goose NO TRANSACTION
-- +goose Up

-- An account's job takes its deliveries in this order.
DROP INDEX CONCURRENTLY IF EXISTS deliveries_in_order;
CREATE INDEX CONCURRENTLY deliveries_in_order ON deliveries (account_id, due_at, created_at) WHERE state = 'pending';

-- Only that job sends. A replica that has schema 16 would send the same deliveries beside it, so its lookup now finds none.
ALTER POLICY outbox_select ON deliveries USING (current_lookup() = 'sweep');
DROP POLICY IF EXISTS outbox_update ON deliveries;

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
