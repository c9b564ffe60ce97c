-- name: ComparisonPut :exec
WITH watched AS (
    INSERT INTO watched_paths (account_id, plan_id, revision, paths) VALUES (@account_id, @plan_id, @revision, coalesce(@paths::text[], '{}'))
    ON CONFLICT (account_id, plan_id) DO UPDATE SET revision = excluded.revision, paths = excluded.paths
)
UPDATE plans p SET fresh_head = @head, fresh_at = @checked_at, fresh_revision = @revision,
    fresh_moved = @moved, fresh_edited = @edited, fresh_deleted = @deleted, fresh_own = @own, stale_told = @stale_told,
    base_ended = @base_ended, base_went_to = @base_went_to
WHERE p.account_id = @account_id AND p.id = @plan_id;

-- name: WatchingAccounts :many
-- A push to another branch than the default one concerns only the plans that follow such a branch, or may.
SELECT DISTINCT account_id FROM plans WHERE repository_id = @repository_id
  AND status <> 'archived' AND (status <> 'done' OR (base_branch <> '' OR base_pull <> 0) AND base_ended = '')
  AND (@is_to_default::boolean OR base_branch <> '' OR base_pull <> 0);

-- name: WatchedPlans :many
-- The paths are those of the last comparison or, if the plan was saved since, of its stored report.
SELECT sqlc.embed(p),
    (CASE WHEN p.fresh_head <> '' AND p.fresh_revision = p.revision THEN p.fresh_head ELSE p.commit_id END)::text AS since,
    (p.revision > 0 AND w.paths IS NULL AND c.citations IS NULL OR coalesce(
        c.citations @? '$.changes[*] ? (@.firm == true && @.kind != "create" && @.kind != "edit" && @.kind != "define")', false
    ))::boolean AS is_unchecked,
    coalesce(w.paths, ARRAY(
        SELECT DISTINCT named.place ->> 'path'
        FROM jsonb_array_elements((c.citations -> 'citations') || coalesce(c.citations -> 'changes', '[]')) AS named (place)
        WHERE named.place ? 'path'
    ))::text[] AS paths
FROM plans p
LEFT JOIN watched_paths w ON w.account_id = p.account_id AND w.plan_id = p.id AND w.revision = p.revision
LEFT JOIN citations c ON c.account_id = p.account_id AND c.plan_id = p.id AND c.revision = p.revision
    AND jsonb_typeof(c.citations -> 'citations') = 'array'
WHERE p.account_id = @account_id AND p.repository_id = @repository_id
  AND p.status <> 'archived' AND (p.status <> 'done' OR (p.base_branch <> '' OR p.base_pull <> 0) AND p.base_ended = '')
  AND NOT EXISTS (SELECT FROM plans s WHERE s.account_id = p.account_id AND s.predecessor_id = p.id AND NOT s.is_port)
  AND EXISTS (SELECT FROM accounts a WHERE a.id = @account_id AND a.disabled_at IS NULL AND a.unlisted_at IS NULL)
ORDER BY p.updated_at DESC;

-- name: PlansUnaffected :exec
-- A plan that was saved since its last comparison was compared from its own commit, so nothing has become of its citations.
WITH locked AS MATERIALIZED (
    SELECT l.id FROM plans l WHERE l.account_id = @account_id AND l.id = ANY (@ids::uuid[]) ORDER BY l.id FOR NO KEY UPDATE
)
UPDATE plans p SET fresh_head = @head, fresh_at = @checked_at, fresh_revision = p.revision,
    fresh_moved = CASE WHEN p.fresh_revision = p.revision THEN p.fresh_moved ELSE 0 END,
    fresh_edited = CASE WHEN p.fresh_revision = p.revision THEN p.fresh_edited ELSE 0 END,
    fresh_deleted = CASE WHEN p.fresh_revision = p.revision THEN p.fresh_deleted ELSE 0 END,
    fresh_own = CASE WHEN p.fresh_revision = p.revision THEN p.fresh_own ELSE 0 END
FROM (SELECT unnest(@ids::uuid[]) AS id, unnest(@revisions::integer[]) AS revision, unnest(@sinces::text[]) AS since) u
WHERE p.account_id = @account_id AND p.id = ANY (ARRAY(SELECT id FROM locked)) AND p.id = u.id
  AND p.revision = u.revision AND p.fresh_at <= @checked_at
  AND u.since = CASE WHEN p.fresh_head <> '' AND p.fresh_revision = p.revision THEN p.fresh_head ELSE p.commit_id END;

-- name: RepositoryHasPlans :one
SELECT EXISTS (SELECT FROM plans WHERE repository_id = @repository_id AND (@is_to_default::boolean OR base_branch <> '' OR base_pull <> 0));
