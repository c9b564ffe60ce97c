-- name: ReviewInsert :one
INSERT INTO reviews (account_id, plan_id, id, author_account, author_user, author_login, verdict, revision, weight, body, origin)
VALUES (@account_id, @plan_id, @id, @author_account, @author_user, @author_login, @verdict, @revision, @weight, @body, sqlc.narg(origin)::text)
RETURNING *;

-- name: ReviewDismiss :exec
UPDATE reviews SET dismissed_at = clock_timestamp() WHERE account_id = @account_id AND plan_id = @plan_id AND id = @id;

-- name: ReviewCount :one
SELECT count(*)::integer FROM reviews WHERE account_id = @account_id AND plan_id = @plan_id AND author_account = @author_account;

-- name: ReviewByOrigin :one
SELECT * FROM reviews WHERE account_id = @account_id AND plan_id = @plan_id AND origin = @origin::text;

-- name: ReviewList :many
SELECT * FROM reviews
WHERE account_id = @account_id AND plan_id = @plan_id AND (created_at, id) < (@before_time::timestamptz, @before_id::uuid)
ORDER BY created_at DESC, id DESC LIMIT @page_size::integer;

-- name: ReviewsWithWeight :many
SELECT id, author_account, author_user, author_login, verdict, revision, weight, created_at, dismissed_at FROM reviews
WHERE account_id = @account_id AND plan_id = @plan_id AND weight <> 'advisory' ORDER BY created_at, id;

-- name: ReviewsOnOthers :many
SELECT * FROM reviews WHERE author_account = @author_account AND account_id <> @author_account AND plan_id = @plan_id
ORDER BY created_at, id;

-- name: ReviewsByID :many
SELECT * FROM reviews WHERE account_id = @account_id AND plan_id = @plan_id AND id = ANY (@ids::uuid[]) ORDER BY created_at DESC, id DESC;

-- name: GuestWriters :many
-- The guests who ever changed the plan or one before it to a text, and those who wrote what a successor began with.
-- Comparing texts of different lengths reads neither.
WITH RECURSIVE lineage AS (
    SELECT own.id, own.predecessor_id FROM plans own WHERE own.account_id = @account_id AND own.id = @plan_id
    UNION
    SELECT earlier.id, earlier.predecessor_id FROM plans earlier JOIN lineage l ON earlier.id = l.predecessor_id WHERE earlier.account_id = @account_id
)
SELECT r.author_account::uuid AS account, r.author_user AS github_user
FROM revisions r
LEFT JOIN revisions b ON (b.account_id, b.plan_id, b.number) = (r.account_id, r.plan_id, r.number - 1)
WHERE r.account_id = @account_id AND r.plan_id = ANY (ARRAY(SELECT id FROM lineage)) AND r.author_account IS NOT NULL
  AND r.body = ANY (@bodies::text[])
  AND (b.body IS NULL OR b.body <> ALL (@bodies::text[])
    OR jsonb_path_query_array(r.assumptions, '$[*].text') = jsonb_path_query_array(@assumptions::jsonb, '$[*].text')
      AND jsonb_path_query_array(r.assumptions, '$[*].text') <> jsonb_path_query_array(b.assumptions, '$[*].text'))
UNION
SELECT g.guest_account, g.github_user
FROM guests g
JOIN revisions f ON (f.account_id, f.plan_id, f.number) = (g.account_id, g.plan_id, 1)
WHERE g.account_id = @account_id AND g.plan_id = @plan_id AND f.body = ANY (@bodies::text[]) AND g.wrote_first;

-- name: GuestsWroteFirst :exec
UPDATE guests SET wrote_first = guest_account = ANY (coalesce(@writers::uuid[], '{}')) WHERE account_id = @account_id AND plan_id = @plan_id;

-- name: ReviewsCopy :exec
INSERT INTO reviews (account_id, plan_id, id, author_account, author_user, author_login, verdict, revision, weight, body, created_at)
SELECT v.account_id, @successor_id, v.id, v.author_account, v.author_user, v.author_login, v.verdict, 1, v.weight, v.body, v.created_at
FROM reviews v WHERE v.account_id = @account_id AND v.plan_id = @plan_id AND v.id = ANY (@ids::uuid[]);
