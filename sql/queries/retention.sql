-- name: ReadsExpire :one
WITH old AS (
    SELECT r.account_id, r.plan_id, r.id FROM reads r WHERE r.created_at < now() - make_interval(secs => sqlc.arg(seconds)::float8)
    ORDER BY r.created_at LIMIT @batch_size::integer FOR UPDATE SKIP LOCKED
), gone AS (
    DELETE FROM reads d USING old WHERE (d.account_id, d.plan_id, d.id) = (old.account_id, old.plan_id, old.id) RETURNING 1
)
SELECT count(*)::integer FROM gone;

-- name: EventsExpire :one
WITH old AS (
    SELECT e.account_id, e.plan_id, e.id FROM events e WHERE e.created_at < now() - make_interval(secs => sqlc.arg(seconds)::float8)
    ORDER BY e.created_at LIMIT @batch_size::integer FOR UPDATE SKIP LOCKED
), gone AS (
    DELETE FROM events d USING old WHERE (d.account_id, d.plan_id, d.id) = (old.account_id, old.plan_id, old.id) RETURNING 1
)
SELECT count(*)::integer FROM gone;
