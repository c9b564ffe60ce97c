-- name: PlanInsert :one
INSERT INTO plans (account_id, id, name, repository_id, repository_owner, repository_name, branch, commit_id, request_key, request_digest, predecessor_id,
    base_branch, base_pull, base_ahead, base_ended, base_went_to, is_port, fresh_head, fresh_at)
VALUES (@account_id, @id, @name, @repository_id, @repository_owner, @repository_name, @branch, @commit_id, @request_key, @request_digest, @predecessor_id,
    @base_branch, @base_pull, @base_ahead, @base_ended, @base_went_to, @is_port, @commit_id, now())
ON CONFLICT (account_id, request_key) WHERE request_key IS NOT NULL DO NOTHING
RETURNING id;

-- name: PlanByRequest :one
SELECT id, request_digest FROM plans WHERE account_id = @account_id AND request_key = @request_key::text;

-- name: PlanGet :one
SELECT sqlc.embed(p), c.citations, coalesce(r.body, '')::text AS body, coalesce(r.assumptions, '[]')::jsonb AS assumptions,
    ARRAY(SELECT s.id FROM plans s WHERE s.account_id = p.account_id AND s.predecessor_id = p.id AND NOT s.is_port ORDER BY s.created_at)::uuid[] AS successors
FROM plans p
LEFT JOIN revisions r ON r.account_id = p.account_id AND r.plan_id = p.id AND r.number = p.revision
LEFT JOIN citations c ON c.account_id = p.account_id AND c.plan_id = p.id AND c.revision = p.revision
WHERE p.account_id = @account_id AND p.id = @id;

-- name: PlanLock :one
SELECT * FROM plans WHERE account_id = @account_id AND id = @id FOR NO KEY UPDATE;

-- name: PlansLock :exec
SELECT FROM plans WHERE account_id = @account_id AND (@every_plan::boolean OR id = ANY (@ids::uuid[])) ORDER BY id FOR NO KEY UPDATE;

-- name: PlanList :many
SELECT sqlc.embed(p), coalesce(
    (SELECT c.login FROM github_connections c WHERE c.account_id = @account_id), (SELECT a.name FROM accounts a WHERE a.id = @account_id)
)::text AS login
FROM plans p
WHERE p.account_id = @account_id
  AND (p.updated_at, p.id) < (@before_time::timestamptz, @before_id::uuid) AND p.updated_at > @changed_after::timestamptz
  AND (@only_ids::uuid[] IS NULL OR p.id = ANY (@only_ids::uuid[]))
  AND (@status::text = '' OR p.status = @status::text)
  AND (@repository::text = '' OR lower(p.repository_owner || '/' || p.repository_name) = @repository::text)
  AND (@open_on::bigint = 0 OR p.repository_id = @open_on::bigint AND p.status NOT IN ('done', 'archived')
      AND NOT EXISTS (SELECT FROM plans s WHERE s.account_id = p.account_id AND s.predecessor_id = p.id AND NOT s.is_port))
  AND NOT (@without_archived::boolean AND p.status = 'archived')
  AND (@following::uuid[] IS NULL OR p.predecessor_id = ANY (@following::uuid[]) AND NOT p.is_port)
  AND (@patterns::text[] IS NULL OR p.name || ' '
      || CASE WHEN @searches_repository::boolean THEN p.repository_owner || '/' || p.repository_name || ' ' ELSE '' END || coalesce(
      (SELECT r.body FROM revisions r WHERE r.account_id = p.account_id AND r.plan_id = p.id AND r.number = p.revision), ''
  ) ILIKE ALL (@patterns::text[]))
ORDER BY p.updated_at DESC, p.id DESC
LIMIT @page_size::integer;

-- name: PlanRename :exec
UPDATE plans SET name = @name, updated_at = clock_timestamp() WHERE account_id = @account_id AND id = @id;

-- name: PlanDelete :one
DELETE FROM plans WHERE account_id = @account_id AND id = @id RETURNING id;

-- name: PinsUnused :many
SELECT asked.repository_id::bigint, asked.commit_id::text
FROM (SELECT unnest(@repository_ids::bigint[]) AS repository_id, unnest(@commit_ids::text[]) AS commit_id) asked
WHERE NOT EXISTS (SELECT FROM plans p WHERE p.repository_id = asked.repository_id AND p.commit_id = asked.commit_id);

-- name: PlanCount :one
SELECT count(*)::integer FROM plans WHERE account_id = @account_id;

-- name: PlanWithConnection :one
SELECT sqlc.embed(p), c.sealed, coalesce(c.needs_reconnect, false)::boolean AS needs_reconnect, coalesce(c.wait_until, 'epoch')::timestamptz AS wait_until,
    coalesce(c.github_user_id, 0)::bigint AS github_user, coalesce(c.login, (SELECT a.name FROM accounts a WHERE a.id = @account_id))::text AS login
FROM plans p LEFT JOIN github_connections c ON c.account_id = p.account_id
WHERE p.account_id = @account_id AND p.id = @id;

-- name: PlanSuccessors :many
SELECT id FROM plans WHERE account_id = @account_id AND predecessor_id = @predecessor_id::uuid AND NOT is_port ORDER BY created_at;

-- name: StoredBytes :one
SELECT coalesce(sum(stored_bytes), 0)::bigint FROM plans WHERE account_id = @account_id;

-- name: PlanArchive :exec
UPDATE plans SET archived = @archived WHERE account_id = @account_id AND id = @id;

-- name: StatusFacts :one
SELECT p.content_revision, p.archived, p.steps_total, p.steps_closed, p.steps_begun,
    EXISTS (SELECT FROM people n WHERE n.account_id = p.account_id AND n.plan_id = p.id AND n.asked) AS is_awaited,
    EXISTS (SELECT FROM reviews v WHERE v.account_id = p.account_id AND v.plan_id = p.id) AS has_reviews
FROM plans p WHERE p.account_id = @account_id AND p.id = @id;

-- name: StatusSet :exec
UPDATE plans SET status = @status, approval = @approval, approved_revision = @approved_revision WHERE account_id = @account_id AND id = @id;
