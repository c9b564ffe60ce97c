-- name: RevisionAppend :one
WITH bumped AS (
    UPDATE plans p SET revision = p.revision + 1, updated_at = clock_timestamp(),
        content_revision = CASE WHEN @changes_content::boolean THEN p.revision + 1 ELSE p.content_revision END
    WHERE p.account_id = @account_id AND p.id = @plan_id
    RETURNING p.account_id, p.id, p.revision, p.updated_at
)
INSERT INTO revisions (
    account_id, plan_id, number, author_kind, author_name, author_account, author_user, author_login, body, assumptions, created_at, origin)
SELECT b.account_id, b.id, b.revision, @author_kind, @author_name, sqlc.narg(author_account)::uuid, @author_user, @author_login,
    @body, @assumptions, b.updated_at, sqlc.narg(origin)::text
FROM bumped b
RETURNING number, created_at;

-- name: RevisionGet :one
SELECT * FROM revisions WHERE account_id = @account_id AND plan_id = @plan_id AND number = @number;

-- name: RevisionByOrigin :one
SELECT * FROM revisions WHERE account_id = @account_id AND plan_id = @plan_id AND origin = @origin::text;

-- name: RevisionList :many
SELECT number, author_kind, author_name, author_account, author_user, author_login, created_at FROM revisions
WHERE account_id = @account_id AND plan_id = @plan_id AND number < @before
ORDER BY number DESC
LIMIT @page_size::integer;

-- name: CitationsPut :exec
INSERT INTO citations AS c (account_id, plan_id, revision, citations) VALUES (@account_id, @plan_id, @revision, @citations)
ON CONFLICT (account_id, plan_id) DO UPDATE SET revision = excluded.revision, citations = excluded.citations
WHERE c.revision <= excluded.revision;

-- name: FirmChangesList :many
SELECT c.plan_id, planned.change::jsonb AS change
FROM citations c
JOIN plans p ON p.account_id = c.account_id AND p.id = c.plan_id AND p.revision = c.revision
CROSS JOIN LATERAL jsonb_path_query(c.citations, '$.changes[*] ? (@.firm == true)') AS planned (change)
WHERE c.account_id = @account_id AND c.plan_id = ANY (@plan_ids::uuid[])
  AND (planned.change ->> 'path' = ANY (@paths::text[]) OR planned.change ->> 'path' ^@ ANY (@folders::text[]))
LIMIT 5000;
