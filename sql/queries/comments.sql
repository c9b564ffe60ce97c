-- name: ThreadInsert :exec
INSERT INTO threads (account_id, plan_id, id, number, revision, quote, anchor)
SELECT @account_id, @plan_id, @id, coalesce(max(t.number), 0) + 1, @revision, @quote, @anchor
FROM threads t WHERE t.account_id = @account_id AND t.plan_id = @plan_id;

-- name: ThreadOf :one
SELECT t.* FROM threads t
WHERE t.account_id = @account_id AND t.plan_id = @plan_id AND t.id = coalesce(
    (SELECT c.thread_id FROM comments c WHERE c.account_id = @account_id AND c.plan_id = @plan_id AND c.id = @id), @id);

-- name: ThreadList :many
-- A page ends once it has most_bytes of comments.
WITH sized AS (
    SELECT t.id, t.number, t.revision, t.quote, t.anchor, t.resolved, (
        SELECT sum(octet_length(c.body)) FROM comments c WHERE c.account_id = t.account_id AND c.plan_id = t.plan_id AND c.thread_id = t.id
    ) AS bytes
    FROM threads t
    WHERE t.account_id = @account_id AND t.plan_id = @plan_id AND t.number > @after AND (@with_resolved::boolean OR NOT t.resolved)
    ORDER BY t.number LIMIT @page_size::integer
)
SELECT id, number, revision, quote, anchor, resolved,
    (coalesce(sum(bytes) OVER (ORDER BY number) - bytes, 0) < @most_bytes::bigint)::boolean AS fits
FROM sized ORDER BY number;

-- name: ThreadResolve :exec
UPDATE threads SET resolved = @resolved WHERE account_id = @account_id AND plan_id = @plan_id AND id = @id;

-- name: ThreadsDropEmpty :exec
DELETE FROM threads t WHERE t.account_id = @account_id AND t.plan_id = @plan_id
  AND NOT EXISTS (SELECT FROM comments c WHERE c.account_id = t.account_id AND c.plan_id = t.plan_id AND c.thread_id = t.id);

-- name: ThreadsOpen :many
SELECT * FROM threads WHERE account_id = @account_id AND plan_id = @plan_id AND NOT resolved;

-- name: ThreadsCopy :exec
-- A thread that was opened after the others were moved keeps its anchor.
WITH moved AS (
    SELECT unnest(@ids::uuid[]) AS id, unnest(@quotes::text[]) AS quote, unnest(@anchors::jsonb[]) AS anchor
), copied AS (
    INSERT INTO threads (account_id, plan_id, id, number, revision, quote, anchor)
    SELECT t.account_id, @successor_id, t.id, t.number, 1, coalesce(m.quote, t.quote), coalesce(m.anchor, t.anchor)
    FROM threads t LEFT JOIN moved m ON m.id = t.id
    WHERE t.account_id = @account_id AND t.plan_id = @plan_id AND NOT t.resolved
    RETURNING id
)
INSERT INTO comments (
    account_id, plan_id, id, thread_id, author_account, author_user, author_login, author_kind, author_name, body, created_at, edited_at)
SELECT c.account_id, @successor_id, c.id, c.thread_id, c.author_account, c.author_user, c.author_login, c.author_kind, c.author_name,
    c.body, c.created_at, c.edited_at
FROM comments c WHERE c.account_id = @account_id AND c.plan_id = @plan_id AND c.thread_id IN (SELECT id FROM copied);

-- name: CommentInsert :one
INSERT INTO comments (account_id, plan_id, id, thread_id, author_account, author_user, author_login, author_kind, author_name, body, origin)
VALUES (@account_id, @plan_id, @id, @thread_id, @author_account, @author_user, @author_login, @author_kind, @author_name, @body,
    sqlc.narg(origin)::text)
RETURNING *;

-- name: CommentByOrigin :one
SELECT * FROM comments WHERE account_id = @account_id AND plan_id = @plan_id AND origin = @origin::text;

-- name: CommentCounts :one
SELECT count(*)::integer AS in_plan, (count(*) FILTER (WHERE author_account = @author_account))::integer AS by_author
FROM comments WHERE account_id = @account_id AND plan_id = @plan_id;

-- name: CommentList :many
SELECT * FROM comments WHERE account_id = @account_id AND plan_id = @plan_id AND thread_id = ANY (@thread_ids::uuid[])
ORDER BY created_at, id;

-- name: CommentEdit :one
UPDATE comments SET body = @body, edited_at = clock_timestamp() WHERE account_id = @account_id AND plan_id = @plan_id AND id = @id
RETURNING id;

-- name: CommentDelete :exec
DELETE FROM comments WHERE account_id = @account_id AND plan_id = @plan_id AND id = @id;

-- name: CommentsOnOthers :many
SELECT * FROM comments WHERE author_account = @author_account AND account_id <> @author_account AND plan_id = @plan_id
ORDER BY created_at, id;

-- name: PlansRemarkedOn :many
SELECT c.plan_id FROM comments c WHERE c.author_account = @author_account AND c.account_id <> @author_account
UNION
SELECT v.plan_id FROM reviews v WHERE v.author_account = @author_account AND v.account_id <> @author_account
ORDER BY 1;
