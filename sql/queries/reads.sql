-- name: ReadsRecord :one
-- Both inserts take their plan from held, so that it is locked before any of its rows. No other writer waits for that lock.
WITH held AS MATERIALIZED (
    SELECT p.account_id, p.id FROM plans p WHERE p.account_id = @account_id AND p.id = @plan_id FOR KEY SHARE
), excerpts AS (
    SELECT unnest(@paths::text[]) AS path, unnest(@blobs::text[]) AS blob_id, unnest(@lines::int4multirange[]) AS lines
), logged AS (
    INSERT INTO reads (account_id, plan_id, actor_kind, actor_name, actor_account, actor_login, tool, status, reason, commit_id, query,
        path, blob_id, lines)
    SELECT h.account_id, h.id, @actor_kind, @actor_name, sqlc.narg(actor_account)::uuid, @actor_login,
        @tool, @status, @reason, @commit_id, @query, e.path, e.blob_id, e.lines
    FROM held h, excerpts e
), noted AS (
    INSERT INTO served_lines AS served (account_id, plan_id, path_digest, path, lines)
    SELECT h.account_id, h.id, sha256(convert_to(e.path, 'UTF8')), e.path, range_agg(e.lines)
    FROM held h, (SELECT unnest(@served_paths::text[]) AS path, unnest(@served_lines::int4multirange[]) AS lines) e
    GROUP BY h.account_id, h.id, e.path
    ORDER BY e.path -- one order for every writer, so that two cannot deadlock
    ON CONFLICT (account_id, plan_id, path_digest) DO UPDATE SET lines = served.lines + excluded.lines
    WHERE NOT served.lines @> excluded.lines
)
SELECT id FROM held;

-- name: ReadList :many
SELECT id, actor_kind, actor_name, actor_account, actor_login, tool, status, reason, commit_id, query, path, blob_id, lines, created_at
FROM reads
WHERE account_id = @account_id AND plan_id = @plan_id AND id < @before_id
  AND (tool NOT LIKE 'get\_working\_%' OR coalesce(actor_account, account_id) = @reader::uuid) -- a working tree is its reader's alone
  AND (@with_people::boolean OR actor_kind <> 'person')
ORDER BY id DESC
LIMIT @page_size::integer;

-- name: ServedList :many
SELECT path, lines FROM served_lines WHERE account_id = @account_id AND plan_id = @plan_id ORDER BY path;

-- name: ServedAdd :exec
INSERT INTO served_lines AS served (account_id, plan_id, path_digest, path, lines)
SELECT @account_id, @plan_id, sha256(convert_to(e.path, 'UTF8')), e.path, range_agg(e.lines)
FROM (SELECT unnest(@paths::text[]) AS path, unnest(@lines::int4multirange[]) AS lines) e
GROUP BY e.path
ORDER BY e.path
ON CONFLICT (account_id, plan_id, path_digest) DO UPDATE SET lines = served.lines + excluded.lines;
